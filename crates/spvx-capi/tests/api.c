// Calls every function of the API. It runs in the folder of the test shaders.

#include <pthread.h>
#include <spvx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
// The call fails with an error of this kind, whose report holds the text.
#define REFUSED(call, kind, text) CHECK(!(call) && take_error(kind, text))

static spvx_error *error;

static void check(bool holds, const char *condition, int line) {
    if (holds) return;
    fprintf(stderr, "api.c:%d: %s\n%s", line, condition, error ? spvx_error_get_diagnostic(error)->rendered : "");
    exit(1);
}

static bool is(const char *text, const char *expected) { return text && strcmp(text, expected) == 0; }

static bool has(const char *text, const char *part) { return text && strstr(text, part); }

static bool take_error(spvx_error_kind kind, const char *text) {
    if (spvx_error_get_kind(error) != kind || !has(spvx_error_get_diagnostic(error)->rendered, text)) return false;
    spvx_error_destroy(error);
    error = NULL;
    return true;
}

// At an odd address, and overwritten by the next file.
static uint32_t storage[1 << 14];
static struct {
    char *bytes;
    size_t size;
} file = {(char *)storage + 1, 0};

static void read_file(const char *path) {
    FILE *stream = fopen(path, "rb");
    if (!stream) abort();
    file.size = fread(file.bytes, 1, sizeof storage - 1, stream);
    fclose(stream);
}

static spvx_module *load(const char *path) {
    read_file(path);
    spvx_module *module = spvx_module_parse(file.bytes, file.size, path, &error);
    CHECK(module);
    return module;
}

// Destroys the module and the options, which the translation has to outlive.
static spvx_translation *translate(spvx_module *module, spvx_options *options) {
    spvx_translation *translation = spvx_module_translate(module, options, &error);
    CHECK(translation);
    spvx_module_destroy(module);
    spvx_options_destroy(options);
    return translation;
}

static spvx_options *target(const char *name) { return spvx_options_create(name, &error); }

static const spvx_resource *resource(const spvx_translation *translation, const char *name) {
    const spvx_manifest *manifest = spvx_translation_get_manifest(translation);
    for (size_t i = 0; i < manifest->resource_count; i++)
        if (is(manifest->resources[i]->name, name)) return manifest->resources[i];
    fprintf(stderr, "no `%s` in %s\n", name, spvx_translation_get_manifest_json(translation));
    exit(1);
}

static const spvx_variable *variable(const spvx_reflection *reflection, const char *name) {
    const spvx_contents *contents = spvx_reflection_get_contents(reflection);
    for (size_t i = 0; i < contents->variable_count; i++)
        if (is(contents->variables[i]->name, name)) return contents->variables[i];
    fprintf(stderr, "no variable `%s`\n", name);
    exit(1);
}

static void bad_arguments(void) {
    spvx_options *options = target("glsl450");
    REFUSED(target("metal"), SPVX_ERROR_ARGUMENT, "unknown target `metal`");
    REFUSED(target(NULL), SPVX_ERROR_ARGUMENT, "`target` is NULL");
    REFUSED(spvx_options_set(options, "entry", "\xff", &error), SPVX_ERROR_ARGUMENT, "not UTF-8");
    REFUSED(spvx_options_set_bool(options, "tiny", true, &error), SPVX_ERROR_ARGUMENT, "unknown option `tiny`");
    REFUSED(spvx_options_set_uint(options, "patch-size", 33, &error), SPVX_ERROR_ARGUMENT, "from 1 to 32");
    REFUSED(spvx_options_limit_slots(options, 99, 1, &error), SPVX_ERROR_ARGUMENT, "99 is no spvx_slot_class");
    REFUSED(spvx_options_bind_kind(options, SPVX_RESOURCE_TEXTURE, 0, 0, &error), SPVX_ERROR_ARGUMENT, "`kind`");
    REFUSED(spvx_module_parse(NULL, 4, NULL, &error), SPVX_ERROR_ARGUMENT, "`spirv` is NULL");
    REFUSED(spvx_module_parse("", (size_t)-1, NULL, &error), SPVX_ERROR_ARGUMENT, "too large");
    REFUSED(spvx_module_parse(NULL, 0, "empty.spv", &error), SPVX_ERROR_INVALID, "empty.spv");
    REFUSED(spvx_module_translate(NULL, options, &error), SPVX_ERROR_ARGUMENT, "`module` is NULL");
    REFUSED(spvx_link(NULL, 0, options, &error), SPVX_ERROR_ARGUMENT, "no module");
    CHECK(!spvx_translate("text", 4, NULL, options, NULL));
    CHECK(!spvx_translation_get_source(NULL) && !spvx_program_get_stage(NULL, 0) && !spvx_options_clone(NULL));
    CHECK(!spvx_reflection_find_type(NULL, 1) && spvx_error_get_kind(NULL) == SPVX_ERROR_NONE);
    spvx_translation_destroy(NULL);
    spvx_options_destroy(options);
}

static void names(void) {
    CHECK(strchr(spvx_version(), '.'));
    CHECK(is(spvx_stage_name(SPVX_STAGE_FRAGMENT), "frag") && !spvx_stage_name(SPVX_STAGE_NONE));
    for (spvx_stage stage = SPVX_STAGE_VERTEX; stage <= SPVX_STAGE_CALLABLE; stage++) CHECK(spvx_stage_name(stage));
}

static void diagnostics(void) {
    spvx_options *allowing = target("hlsl50");
    CHECK(spvx_options_set(allowing, "allow", "point-size", &error));
    spvx_translation *translation = translate(load("point-size.vert.spv"), allowing);
    const spvx_diagnostics *all = spvx_translation_get_diagnostics(translation);
    CHECK(all->count == 1 && all->items[0]->severity == SPVX_SEVERITY_NOTE);
    CHECK(is(all->items[0]->code, "point-size") && has(all->items[0]->rendered, "point-size.vert.spv"));
    spvx_translation_destroy(translation);

    spvx_options *options = target("essl300");
    read_file("buffer-reference.comp.spv");
    CHECK(!spvx_translate(file.bytes, file.size, "compute.spv", options, &error));
    const spvx_diagnostic *refusal = spvx_error_get_diagnostic(error);
    CHECK(refusal->severity == SPVX_SEVERITY_ERROR && is(refusal->code, "unsupported"));
    CHECK(refusal->word_offset < file.size / 4 && has(refusal->instruction, "Op") && *refusal->message);
    CHECK(take_error(SPVX_ERROR_UNSUPPORTED, "compute.spv"));
    spvx_options_destroy(options);
}

static void manifests(void) {
    spvx_options *options = target("hlsl50");
    CHECK(spvx_options_set(options, "vertex-semantic", "0:POSITION", &error));
    spvx_translation *translation = translate(load("textured.vert.spv"), options);
    const spvx_manifest *manifest = spvx_translation_get_manifest(translation);
    CHECK(is(manifest->profile, "vs_5_0") && manifest->stage == SPVX_STAGE_VERTEX && is(manifest->target, "hlsl50"));
    CHECK(is(manifest->inputs[0]->semantic, "POSITION0") && manifest->inputs[1]->location == 2);
    const spvx_resource *camera = resource(translation, "Camera");
    CHECK(camera->register_class == 'b' && camera->size == 96 && camera->sampler_slot == SPVX_NONE);
    CHECK(has(spvx_translation_get_manifest_json(translation), "\"profile\": \"vs_5_0\""));
    spvx_translation_destroy(translation);

    translation = translate(load("textured.frag.spv"), target("webgl1"));
    const spvx_resource *material = spvx_translation_get_manifest(translation)->resources[0];
    CHECK(material->kind == SPVX_RESOURCE_PUSH_CONSTANTS && material->set == SPVX_NONE);
    CHECK(material->uniform_count == 2 && material->uniforms[1]->offset == 16);
    CHECK(material->uniforms[0]->is_used && is(material->uniforms[0]->member_name, "tint"));
    CHECK(material->uniforms[0]->constant_register == SPVX_NONE);
    CHECK(spvx_translation_get_manifest(translation)->uniform_vectors == 2);
    spvx_translation_destroy(translation);
}

static void bindings(void) {
    spvx_options *base = target("hlsl51");
    CHECK(spvx_options_bind_kind(base, SPVX_RESOURCE_PUSH_CONSTANTS, 7, 3, &error));
    spvx_options *options = spvx_options_clone(base);
    CHECK(spvx_options_bind(options, 0, 1, SPVX_SLOT_SAMPLER, 9, SPVX_NONE, &error));
    CHECK(spvx_options_shift_bindings(options, 0, SPVX_SLOT_TEXTURE, 20, 2, &error));
    spvx_translation *first = translate(load("textured.frag.spv"), options);
    CHECK(resource(first, "Material")->slot == 7 && resource(first, "Material")->space == 3);
    const spvx_resource *albedo = resource(first, "albedo");
    CHECK(albedo->slot == 21 && albedo->space == 2 && albedo->sampler_slot == 9 && albedo->sampler_space == 0);

    const char *manifest = spvx_translation_get_manifest_json(first), *toml = "\xef\xbb\xbfversion = 2";
    REFUSED(spvx_options_read_bindings(base, toml, strlen(toml), "map.toml", &error),
            SPVX_ERROR_BINDING_MAP, "version 1");
    CHECK(spvx_options_read_bindings(base, manifest, strlen(manifest), NULL, &error));
    spvx_translation *second = translate(load("textured.frag.spv"), base);
    CHECK(is(spvx_translation_get_source(second), spvx_translation_get_source(first)));
    spvx_translation_destroy(first);
    spvx_translation_destroy(second);
}

static void sampler_pairs(void) {
    spvx_module *module = load("separate-samplers.frag.spv");
    spvx_reflection *reflection = spvx_module_reflect(module, &error);
    const spvx_sampler_pair *pair = spvx_reflection_get_contents(reflection)->entry_points[0]->sampler_pairs[0];
    const spvx_variable *image = spvx_reflection_find_variable(reflection, pair->image);
    const spvx_variable *sampler = spvx_reflection_find_variable(reflection, pair->sampler);
    CHECK(image->kind == SPVX_VARIABLE_TEXTURE && sampler->kind == SPVX_VARIABLE_SAMPLER);

    spvx_options *options = target("glsl450");
    CHECK(spvx_options_bind_pair(options, image->set, image->binding, sampler->set, sampler->binding,
                                 SPVX_NONE, 40, &error));
    spvx_translation *translation = spvx_module_translate(module, options, &error);
    CHECK(has(spvx_translation_get_source(translation), "binding = 40"));
    CHECK(spvx_options_limit_slots(options, SPVX_SLOT_TEXTURE, 16, &error));
    REFUSED(spvx_module_translate(module, options, &error), SPVX_ERROR_BINDING_MAP, "16");
    spvx_translation_destroy(translation);
    spvx_options_destroy(options);
    spvx_reflection_destroy(reflection);
    spvx_module_destroy(module);
}

static void programs(void) {
    spvx_options *options = target("essl300");
    spvx_module *both = load("two-entry-points.frag.spv"), *lighting = load("lighting.frag.spv");
    REFUSED(spvx_module_translate(both, options, &error), SPVX_ERROR_ENTRY_POINT, "`shade` (frag)");
    const spvx_link_input all = {.module = both};
    const spvx_link_input mismatched[] = {{.module = lighting}, {both, "place", SPVX_STAGE_VERTEX}};
    REFUSED(spvx_link(mismatched, 2, options, &error), SPVX_ERROR_LINK, "lighting.frag.spv");

    CHECK(spvx_options_set(options, "match-vulkan", "window", &error));
    CHECK(spvx_options_bind(options, 5, 5, SPVX_SLOT_NONE, 5, SPVX_NONE, &error));
    spvx_program *program = spvx_link(&all, 1, options, &error);
    CHECK(spvx_program_get_stage_count(program) == 2 && !spvx_program_get_stage(program, 2));
    CHECK(is(spvx_translation_get_manifest(spvx_program_get_stage(program, 1))->entry_point, "shade"));
    CHECK(is(spvx_program_get_diagnostics(program)->items[0]->code, "unused-binding"));
    CHECK(spvx_program_get_manifest(program)->host_state[0] == SPVX_STATE_MIRRORED_ROWS);
    CHECK(has(spvx_program_get_manifest_json(program), "\"stages\""));

    spvx_reflection *one = spvx_module_reflect_entry_point(both, NULL, SPVX_STAGE_FRAGMENT, &error);
    const spvx_contents *contents = spvx_reflection_get_contents(one);
    CHECK(contents->entry_point_count == 1 && contents->entry_points[0]->index == 1 && contents->variable_count == 2);
    spvx_reflection_destroy(one);
    spvx_program_destroy(program);

    spvx_options *direct3d = target("hlsl60");
    CHECK(spvx_options_set(direct3d, "root-signature", "true", &error));
    const spvx_link_input lit = {lighting, NULL, SPVX_STAGE_NONE};
    program = spvx_link(&lit, 1, direct3d, &error);
    const spvx_program_manifest *manifest = spvx_program_get_manifest(program);
    CHECK(is(manifest->feature_level, "11_0") && has(manifest->root_signature, "DescriptorTable(CBV(b0)"));
    CHECK(manifest->root_ranges[manifest->root_range_count - 1]->kind == SPVX_ROOT_TABLE);
    spvx_program_destroy(program);
    spvx_options_destroy(direct3d);
    spvx_module_destroy(both);
    spvx_module_destroy(lighting);
    spvx_options_destroy(options);
}

static void reflection_of_types(void) {
    spvx_module *module = load("lighting.frag.spv");
    spvx_reflection *reflection = spvx_module_reflect(module, &error);
    spvx_module_destroy(module);
    const spvx_variable *scene = variable(reflection, "scene");
    CHECK(is(scene->block_name, "Scene") && scene->block_size == 224 && scene->is_read && !scene->is_written);
    CHECK(scene->location == SPVX_NONE && scene->read_ranges[0].start == 0);
    const spvx_type *block = spvx_reflection_find_type(reflection, scene->type_id);
    CHECK(block->kind == SPVX_TYPE_STRUCT && block->member_count == 5 && block->members[0]->matrix_stride == 16);
    const spvx_type *matrix = spvx_reflection_find_type(reflection, block->members[0]->type_id);
    CHECK(matrix->scalar == SPVX_SCALAR_F32 && matrix->rows == 4 && matrix->columns == 4);
    const spvx_type *lights = spvx_reflection_find_type(reflection, block->members[4]->type_id);
    CHECK(block->members[4]->offset == 96 && lights->length.value == 4 && lights->stride == 32);

    const spvx_variable *shadow = variable(reflection, "shadowMap");
    const spvx_type *combined = spvx_reflection_find_type(reflection, shadow->type_id);
    CHECK(shadow->is_compared && is(spvx_reflection_find_type(reflection, combined->inner_type)->dimension, "2D"));
    for (size_t i = 0; i < shadow->decoration_count; i++) {
        uint32_t word;
        memcpy(&word, file.bytes + 4 * shadow->decorations[i]->word_offset, sizeof word);
        CHECK(word == shadow->decorations[i]->operands[0].number);
    }
    CHECK(!spvx_reflection_find_type(reflection, scene->id) && !spvx_reflection_find_variable(reflection, block->id));
    CHECK(has(spvx_reflection_get_json(reflection), "\"block_name\": \"Scene\""));
    spvx_reflection_destroy(reflection);
}

static void reflection_of_code(void) {
    spvx_module *module = load("specialization.comp.spv");
    spvx_reflection *reflection = spvx_module_reflect(module, &error);
    const spvx_contents *contents = spvx_reflection_get_contents(reflection);
    CHECK(is(contents->source_language, "GLSL") && contents->source_version == 450);
    CHECK(contents->entry_points[0]->has_workgroup_size_built_in);
    uint32_t declared;
    memcpy(&declared, file.bytes + 4 * (contents->variables[0]->word_offset + 2), sizeof declared);
    CHECK(declared == contents->variables[0]->id);

    bool has_expression = false;
    for (size_t i = 0; i < contents->other_type_count; i++) {
        const spvx_type *type = contents->other_types[i];
        CHECK(spvx_reflection_find_type(reflection, type->id) == type);
        has_expression |= type->length.expression != SPVX_NONE && type->length.constant == SPVX_NONE;
    }
    CHECK(has_expression);
    spvx_reflection_destroy(reflection);
    spvx_module_destroy(module);
}

// Destroys the module and the edits.
static spvx_translation *edited(spvx_module *module, spvx_edits *edits) {
    spvx_module *copy = spvx_module_edit(module, edits, &error);
    CHECK(copy);
    spvx_edits_destroy(edits);
    spvx_module_destroy(module);
    return translate(copy, target("vulkan"));
}

static void edits_of_constants(void) {
    spvx_module *module = load("specialization.comp.spv");
    spvx_reflection *reflection = spvx_module_reflect(module, &error);
    const spvx_contents *contents = spvx_reflection_get_contents(reflection);
    CHECK(contents->entry_points[0]->workgroup_size[0].value == 4);
    spvx_edits *edits = spvx_edits_create(), *wrong = spvx_edits_create();
    for (size_t i = 0; i < contents->specialization_constant_count; i++) {
        const spvx_constant *constant = contents->specialization_constants[i];
        if (constant->spec_id == 1) spvx_edits_fix_int(edits, constant->id, 5);
        if (constant->spec_id == 1) spvx_edits_fix_uint(wrong, constant->id, UINT64_MAX);
        if (constant->spec_id == 2) spvx_edits_fix_bool(edits, constant->id, false);
        if (constant->spec_id == 3) spvx_edits_fix_float(edits, constant->id, constant->default_value + 0.25);
    }
    spvx_edits_set_workgroup_size(edits, 0, 8, 2, 1);
    REFUSED(spvx_module_edit(module, wrong, &error), SPVX_ERROR_EDIT, "cannot hold 18446744073709551615");
    spvx_edits_rename_entry_point(wrong, 1, "second");
    REFUSED(spvx_module_edit(module, wrong, &error), SPVX_ERROR_EDIT, "specialization.comp.spv has no entry point 1");
    spvx_edits_rename(wrong, 1, SPVX_NONE, NULL);
    REFUSED(spvx_module_edit(module, wrong, &error), SPVX_ERROR_ARGUMENT, "`name` is NULL");

    spvx_translation *translation = edited(module, edits);
    const char *source = spvx_translation_get_source(translation);
    CHECK(has(source, "window[10]") && has(source, "0.75") && has(source, "local_size_x = 8, local_size_y = 2"));
    CHECK(spvx_translation_get_manifest(translation)->specialization_constant_count == 0);
    spvx_translation_destroy(translation);
    spvx_edits_destroy(wrong);
    spvx_reflection_destroy(reflection);
}

static void edits_of_variables(void) {
    spvx_module *module = load("textured.frag.spv");
    spvx_reflection *reflection = spvx_module_reflect(module, &error);
    const uint32_t uv = variable(reflection, "uv")->id;
    const spvx_operand binding = {.number = 6};
    spvx_edits *edits = spvx_edits_create();
    spvx_edits_rename(edits, variable(reflection, "material")->id, 1, "threshold");
    spvx_edits_set_decoration(edits, variable(reflection, "albedo")->id, SPVX_NONE, "Binding", &binding, 1);
    spvx_edits_set_decoration(edits, uv, SPVX_NONE, "Centroid", NULL, 0);
    spvx_edits_set_decoration(edits, uv, SPVX_NONE, "Flat", NULL, 0);
    spvx_edits_clear_decoration(edits, uv, SPVX_NONE, "Flat");
    spvx_edits_set_execution_mode(edits, 0, "EarlyFragmentTests", NULL, 0);
    spvx_edits_set_execution_mode(edits, 0, "PostDepthCoverage", NULL, 0);
    spvx_edits_clear_execution_mode(edits, 0, "PostDepthCoverage");
    spvx_edits_rename_entry_point(edits, 0, "paint");
    spvx_edits_keep_variables(edits, 0, &uv, 1);

    spvx_edits *wrong = spvx_edits_create();
    spvx_edits_remove_variable(wrong, uv);
    REFUSED(spvx_module_edit(module, wrong, &error), SPVX_ERROR_EDIT, "uv");
    spvx_edits_destroy(wrong);

    spvx_translation *translation = edited(module, edits);
    const char *source = spvx_translation_get_source(translation);
    CHECK(has(source, "material.threshold") && has(source, "binding = 6") && has(source, "early_fragment_tests"));
    CHECK(has(source, "centroid") && !has(source, "flat") && !has(source, "post_depth_coverage"));
    const spvx_manifest *manifest = spvx_translation_get_manifest(translation);
    CHECK(is(manifest->entry_point, "paint") && manifest->input_count == 1 && manifest->output_count == 0);
    spvx_translation_destroy(translation);
    spvx_reflection_destroy(reflection);
}

static void repairs(void) {
    read_file("textured.frag.spv");
    uint32_t words[2048];
    memcpy(words, file.bytes, file.size);
    // The entry point's last variable becomes a repeat of the one before.
    size_t at = 5;
    while ((words[at] & 0xffff) != 15) at += words[at] >> 16;
    at += words[at] >> 16;
    words[at - 1] = words[at - 2];

    spvx_repair *repair = spvx_repair_create(words, file.size, NULL, false, &error);
    const spvx_repaired *result = spvx_repair_get_result(repair);
    CHECK(result->change_count == 1 && is(result->changes[0]->code, "interface-list"));
    CHECK(result->size == file.size && memcmp(result->words, file.bytes, file.size) == 0);
    spvx_repair_destroy(repair);
}

static void limits(void) {
    read_file("textured.frag.spv");
    const spvx_limit all[] = {{"module-size", 100}, {"module-size", 2000}, {"size", 1}, {NULL, 1}};
    const void *bytes = file.bytes;
    REFUSED(spvx_module_parse_with_limits(bytes, file.size, NULL, all, 1, &error), SPVX_ERROR_LIMIT, "of 100");
    REFUSED(spvx_repair_create_with_limits(bytes, file.size, NULL, false, all, 1, &error), SPVX_ERROR_LIMIT, "of 100");
    REFUSED(spvx_module_parse_with_limits(bytes, file.size, NULL, all, 3, &error), SPVX_ERROR_ARGUMENT, "limit `size`");
    REFUSED(spvx_module_parse_with_limits(bytes, file.size, NULL, all, 4, &error), SPVX_ERROR_ARGUMENT, "is NULL");
    spvx_module *module = spvx_module_parse_with_limits(bytes, file.size, NULL, all, 2, &error);
    CHECK(module);
    spvx_module_destroy(module);
}

static void spirv_cross_interface(void) {
    spvx_options *options = target("glsl450");
    CHECK(spvx_options_set(options, "cross", "interface", &error));
    spvx_translation *translation = translate(load("specialization.comp.spv"), options);
    CHECK(has(spvx_translation_get_source(translation), "SPIRV_CROSS_CONSTANT_ID_1"));
    spvx_translation_destroy(translation);
}

static void variants(void) {
    spvx_options *options = target("glsl450");
    spvx_module *module = load("specialization.comp.spv");
    const spvx_constant_value values[] = {{1, SPVX_SCALAR_I32, 5, 0}, {2, SPVX_SCALAR_BOOL, 0, 0},
                                          {3, SPVX_SCALAR_F32, 0, 0.75}, {99, SPVX_SCALAR_U32, 1, 0}};
    spvx_translation *translation = spvx_module_translate_variant(module, options, values, 4, &error);
    const char *source = spvx_translation_get_source(translation);
    CHECK(has(source, "window[10]") && has(source, "0.75") && !has(source, "NEGATE"));
    const spvx_constant_value wrong[] = {{1, SPVX_SCALAR_U64, -1, 0}, {1, SPVX_SCALAR_NONE, 0, 0}};
    REFUSED(spvx_module_translate_variant(module, options, wrong, 1, &error), SPVX_ERROR_EDIT, "18446744073709551615");
    REFUSED(spvx_module_translate_variant(module, options, wrong, 2, &error), SPVX_ERROR_ARGUMENT, "no `scalar`");
    REFUSED(spvx_module_translate_variant(module, options, NULL, 1, &error), SPVX_ERROR_ARGUMENT, "`values` is NULL");
    spvx_translation_destroy(translation);
    spvx_module_destroy(module);
    spvx_options_destroy(options);
}

static void inspection(void) {
    spvx_options *options = target("glsl450");
    spvx_module *module = load("lighting.frag.spv");
    spvx_inspection *report = spvx_module_inspect(module, options, &error);
    CHECK(has(spvx_inspection_get_text(report), "Disassembly") && has(spvx_inspection_get_dot(report), "digraph"));
    CHECK(has(spvx_inspection_get_html(report), "lighting.frag.spv") && !spvx_inspection_get_text(NULL));
    spvx_trace *trace = spvx_module_trace(module, options, &error);
    const spvx_steps *steps = spvx_trace_get_steps(trace);
    CHECK(steps && steps->count > 1 && *steps->names[0] && has(steps->texts[0], "main"));
    REFUSED(spvx_module_inspect(module, NULL, &error), SPVX_ERROR_ARGUMENT, "`options` is NULL");
    spvx_trace_destroy(trace);
    spvx_inspection_destroy(report);
    spvx_module_destroy(module);
    spvx_options_destroy(options);
}

static void *read_manifest(void *translation) { return (void *)spvx_translation_get_manifest(translation); }

static void threads_share_a_handle(void) {
    spvx_translation *translation = translate(load("lighting.frag.spv"), target("glsl330"));
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) CHECK(pthread_create(&threads[i], NULL, read_manifest, translation) == 0);
    for (int i = 0; i < 4; i++) {
        void *manifest;
        CHECK(pthread_join(threads[i], &manifest) == 0 && manifest == spvx_translation_get_manifest(translation));
    }
    spvx_translation_destroy(translation);
}

int main(void) {
    bad_arguments();
    names();
    diagnostics();
    manifests();
    bindings();
    sampler_pairs();
    programs();
    reflection_of_types();
    reflection_of_code();
    edits_of_constants();
    edits_of_variables();
    repairs();
    limits();
    spirv_cross_interface();
    variants();
    inspection();
    threads_share_a_handle();
    return 0;
}
