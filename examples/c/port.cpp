// Links the stages of a Vulkan program for another API, and says what the host has to bind:
// `port essl300 textured.vert.spv textured.frag.spv`.

#include <spvx.h>

#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

struct Destroy {
    void operator()(spvx_error *handle) const { spvx_error_destroy(handle); }
    void operator()(spvx_module *handle) const { spvx_module_destroy(handle); }
    void operator()(spvx_options *handle) const { spvx_options_destroy(handle); }
    void operator()(spvx_program *handle) const { spvx_program_destroy(handle); }
};

template <typename T> using Owned = std::unique_ptr<T, Destroy>;

// Calls a function that can fail, and throws its error.
template <typename Function, typename... Arguments> auto checked(Function function, Arguments... arguments) {
    spvx_error *error = nullptr;
    const auto result = function(arguments..., &error);
    if (!result) throw std::runtime_error(spvx_error_get_diagnostic(Owned<spvx_error>(error).get())->rendered);
    return result;
}

Owned<spvx_module> load(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot open " + path + "\n");
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    return Owned<spvx_module>(checked(spvx_module_parse, bytes.data(), bytes.size(), path.c_str()));
}

Owned<spvx_program> link(const char *target, const std::vector<std::string> &paths) {
    const Owned<spvx_options> options(checked(spvx_options_create, target));
    checked(spvx_options_set, options.get(), "match-vulkan", "window");
    checked(spvx_options_bind_kind, options.get(), SPVX_RESOURCE_PUSH_CONSTANTS, 7u, SPVX_NONE);

    std::vector<Owned<spvx_module>> modules;
    std::vector<spvx_link_input> inputs;
    for (const std::string &path : paths) {
        modules.push_back(load(path));
        inputs.push_back({modules.back().get(), nullptr, SPVX_STAGE_NONE});
    }
    return Owned<spvx_program>(checked(spvx_link, inputs.data(), inputs.size(), options.get()));
}

void print(const spvx_program *program) {
    const spvx_diagnostics *diagnostics = spvx_program_get_diagnostics(program);
    for (size_t i = 0; i < diagnostics->count; i++) std::cerr << diagnostics->items[i]->rendered;

    for (size_t i = 0; i < spvx_program_get_stage_count(program); i++) {
        const spvx_translation *stage = spvx_program_get_stage(program, i);
        std::cout << "// " << spvx_stage_name(spvx_translation_get_manifest(stage)->stage) << '\n'
                  << spvx_translation_get_source(stage) << '\n';
    }

    const spvx_program_manifest *manifest = spvx_program_get_manifest(program);
    for (size_t i = 0; i < manifest->resource_count; i++) {
        const spvx_resource &resource = *manifest->resources[i];
        if (resource.slot == SPVX_NONE) std::cout << "// set " << resource.name << " by name\n";
        else std::cout << "// bind " << resource.name << " at " << resource.slot << '\n';
    }
}

} // namespace

int main(int argc, char **argv) {
    if (argc < 3) {
        std::cerr << "usage: port TARGET MODULE...\n";
        return 2;
    }
    try {
        print(link(argv[1], {argv + 2, argv + argc}).get());
    } catch (const std::exception &error) {
        std::cerr << error.what();
        return 1;
    }
}
