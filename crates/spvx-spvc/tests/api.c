// Tests the functions that change or compile, and those that fail. answers.c has the ones that only reflect.
// It runs in tests/shaders/samples.
#include <pthread.h>
#include <string.h>

#include "modules.h"

#define CHECK(condition) check((condition), #condition, __LINE__)
#define OK(call) CHECK((call) == SPVC_SUCCESS)

static void check(int holds, const char *condition, int line) {
    if (holds) return;
    fprintf(stderr, "api.c:%d: %s does not hold\n", line, condition);
    exit(1);
}

static spvc_compiler open_file(spvc_context context, const char *path, spvc_backend backend) {
    spvc_compiler compiler = NULL;
    OK(spvc_context_create_compiler(context, backend, parse_file(context, path), SPVC_CAPTURE_MODE_COPY, &compiler));
    return compiler;
}

static void set_option(spvc_compiler compiler, spvc_compiler_option option, unsigned value) {
    spvc_compiler_options options;
    OK(spvc_compiler_create_compiler_options(compiler, &options));
    OK(spvc_compiler_options_set_uint(options, option, value));
    OK(spvc_compiler_install_compiler_options(compiler, options));
}

static spvc_compiler open_hlsl(spvc_context context, const char *path, unsigned model) {
    spvc_compiler compiler = open_file(context, path, SPVC_BACKEND_HLSL);
    set_option(compiler, SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, model);
    return compiler;
}

static spvc_reflected_resource resource(spvc_compiler compiler, spvc_resource_type kind, size_t index) {
    spvc_resources resources;
    const spvc_reflected_resource *list;
    size_t count;
    OK(spvc_compiler_create_shader_resources(compiler, &resources));
    OK(spvc_resources_get_resource_list_for_type(resources, kind, &list, &count));
    CHECK(index < count);
    return list[index];
}

// Whether the source has `text`. Where that is not as `expected`, it shows the source.
static int compiles_with(spvc_compiler compiler, const char *text, int expected) {
    const char *source = NULL;
    OK(spvc_compiler_compile(compiler, &source));
    if ((strstr(source, text) != NULL) == expected) return 1;
    fputs(source, stderr);
    return 0;
}
#define HAS(compiler, text) CHECK(compiles_with(compiler, text, 1))
#define LACKS(compiler, text) CHECK(compiles_with(compiler, text, 0))

static int fails_with(spvc_context context, spvc_compiler compiler, const char *text) {
    const char *source;
    return spvc_compiler_compile(compiler, &source) && strstr(spvc_context_get_last_error_string(context), text);
}

static void test_names_and_decorations(spvc_context context) {
    spvc_compiler compiler = open_file(context, "engine.frag.spv", SPVC_BACKEND_GLSL);
    spvc_reflected_resource block = resource(compiler, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, 0);
    spvc_compiler_set_name(compiler, block.base_type_id, "Surface");
    spvc_compiler_set_member_name(compiler, block.base_type_id, 0, "shade");
    spvc_compiler_set_decoration(compiler, block.id, SpvDecorationBinding, 9);
    HAS(compiler, "binding = 9, std140) uniform Surface");
    HAS(compiler, "material.shade");
    CHECK(!strcmp(resource(compiler, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, 0).name, "Surface"));
    CHECK(!strcmp(spvc_compiler_get_remapped_declared_block_name(compiler, block.id), "Surface"));
    spvc_compiler_unset_decoration(compiler, block.id, SpvDecorationBinding);
    HAS(compiler, "layout(std140) uniform Surface");

    spvc_compiler_unset_member_decoration(compiler, block.base_type_id, 1, SpvDecorationColMajor);
    spvc_compiler_set_member_decoration(compiler, block.base_type_id, 1, SpvDecorationRowMajor, 0);
    HAS(compiler, "row_major");
    spvc_compiler_set_member_decoration_string(compiler, block.base_type_id, 0, SpvDecorationUserSemantic, "TINT");
    CHECK(!strcmp(spvc_compiler_get_member_decoration_string(compiler, block.base_type_id, 0, SpvDecorationUserSemantic), "TINT"));
    spvc_compiler_set_decoration_string(compiler, block.id, SpvDecorationUserSemantic, "BLOCK");
    CHECK(!strcmp(spvc_compiler_get_decoration_string(compiler, block.id, SpvDecorationUserSemantic), "BLOCK"));

    spvc_reflected_resource input = resource(compiler, SPVC_RESOURCE_TYPE_STAGE_INPUT, 0);
    spvc_compiler_unset_decoration(compiler, input.id, SpvDecorationLocation);
    spvc_compiler_set_name(compiler, input.id, "in.var.UV");
    spvc_compiler_set_name(compiler, block.base_type_id, "type.Surface");
    HAS(compiler, "\nin vec3 in_var_UV;");
    CHECK(!strcmp(spvc_compiler_get_name(compiler, input.id), "in_var_UV"));
    CHECK(!strcmp(spvc_compiler_get_remapped_declared_block_name(compiler, block.id), "type_Surface"));
    spvc_compiler_set_decoration(compiler, resource(compiler, SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, 0).id, SpvDecorationLocation, 5);
    spvc_compiler_set_decoration(compiler, resource(compiler, SPVC_RESOURCE_TYPE_PUSH_CONSTANT, 0).id, SpvDecorationLocation, 8);
    HAS(compiler, "layout(location = 5, binding = 7) uniform sampler2D idle;");
    HAS(compiler, "layout(location = 8) uniform Push push;");

    // Another compiler of the same module sees none of it.
    HAS(open_file(context, "engine.frag.spv", SPVC_BACKEND_GLSL), "uniform Material");
    spvc_compiler_set_decoration(compiler, resource(compiler, SPVC_RESOURCE_TYPE_STAGE_OUTPUT, 1).id, SpvDecorationLocation, 0);
    CHECK(fails_with(context, compiler, "makes the module invalid"));
}

static void test_combined_samplers(spvc_context context) {
    spvc_compiler compiler = open_file(context, "engine.frag.spv", SPVC_BACKEND_GLSL);
    HAS(compiler, "SPIRV_Cross_Combinedalbedosmooth_sampler");
    spvc_variable_id dummy;
    const spvc_combined_image_sampler *pairs;
    size_t count;
    OK(spvc_compiler_build_dummy_sampler_for_combined_images(compiler, &dummy));
    OK(spvc_compiler_build_combined_image_samplers(compiler));
    OK(spvc_compiler_get_combined_image_samplers(compiler, &pairs, &count));
    CHECK(count == 3 && pairs[2].sampler_id == dummy && pairs[2].image_id == pairs[0].image_id);
    spvc_compiler_set_name(compiler, pairs[0].combined_id, "filtered");
    spvc_compiler_set_decoration(compiler, pairs[0].combined_id, SpvDecorationBinding, 12);
    HAS(compiler, "layout(binding = 12) uniform sampler2D filtered;");
    HAS(compiler, "texelFetch(filtered");
    char unnamed[64];
    snprintf(unnamed, sizeof unnamed, "uniform sampler2DShadow _%u;", pairs[1].combined_id);
    HAS(compiler, unnamed);
    CHECK(spvc_compiler_variable_is_depth_or_compare(compiler, pairs[1].combined_id));
    spvc_compiler_set_name(compiler, pairs[1].combined_id, "texture");
    HAS(compiler, "sampler2DShadow _texture;");
    CHECK(!strcmp(spvc_compiler_get_name(compiler, pairs[1].combined_id), "_texture"));
    set_option(compiler, SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS, 1);
    CHECK(fails_with(context, compiler, "keeps images and samplers apart"));
    spvc_reflected_resource listed = resource(compiler, SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, 1);
    CHECK(listed.id == pairs[0].combined_id && !strcmp(listed.name, "filtered"));
    CHECK(spvc_type_get_basetype(spvc_compiler_get_type_handle(compiler, listed.type_id)) == SPVC_BASETYPE_SAMPLED_IMAGE);
}

static void test_glsl(spvc_context context) {
    spvc_compiler compiler = open_file(context, "engine.frag.spv", SPVC_BACKEND_GLSL);
    HAS(compiler, "#version 450");
    set_option(compiler, SPVC_COMPILER_OPTION_GLSL_VERSION, 310);
    set_option(compiler, SPVC_COMPILER_OPTION_GLSL_ES, 1);
    HAS(compiler, "#version 310 es\n");
    HAS(compiler, "precision mediump float");
    set_option(compiler, SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, 1);
    LACKS(compiler, "precision mediump float");
    OK(spvc_compiler_require_extension(compiler, "GL_OES_sample_variables"));
    OK(spvc_compiler_add_header_line(compiler, "// A header"));
    HAS(compiler, "#extension GL_OES_sample_variables : require\n// A header\n");
    CHECK(spvc_compiler_get_num_required_extensions(compiler) == 1 && !spvc_compiler_get_required_extension(compiler, 1));
    CHECK(!strcmp(spvc_compiler_get_required_extension(compiler, 0), "GL_OES_sample_variables"));
    OK(spvc_compiler_flatten_buffer_block(compiler, resource(compiler, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, 0).id));
    HAS(compiler, "vec4 Material[7];");
    HAS(compiler, "uniform Push push;");

    HAS(compiler, "idle_input");
    spvc_set active;
    OK(spvc_compiler_get_active_interface_variables(compiler, &active));
    OK(spvc_compiler_set_enabled_interface_variables(compiler, active));
    LACKS(compiler, "idle");
    OK(spvc_compiler_mask_stage_output_by_location(compiler, 1, 0));
    LACKS(compiler, "location = 1) out");
    spvc_compiler vertex = open_file(context, "textured.vert.spv", SPVC_BACKEND_GLSL);
    OK(spvc_compiler_mask_stage_output_by_builtin(vertex, SpvBuiltInPosition));
    LACKS(vertex, "gl_Position =");
    set_option(vertex, SPVC_COMPILER_OPTION_GLSL_VERSION, 120);
    LACKS(vertex, "GL_EXT_gpu_shader4");
    spvc_compiler_set_execution_mode(vertex, SpvExecutionModeEarlyFragmentTests);
    CHECK(fails_with(context, vertex, "belongs to another stage"));
}

static void test_constants(spvc_context context) {
    spvc_compiler compiler = open_file(context, "engine.frag.spv", SPVC_BACKEND_GLSL);
    const spvc_specialization_constant *all;
    size_t count;
    OK(spvc_compiler_get_specialization_constants(compiler, &all, &count));
    CHECK(count == 2 && all[0].constant_id == 4);
    spvc_constant gain = spvc_compiler_get_constant_handle(compiler, all[0].id);
    spvc_constant row = spvc_compiler_get_constant_handle(compiler, all[1].id);
    spvc_constant_set_scalar_u8(row, 0, 0, 200);
    CHECK(spvc_constant_get_scalar_u8(row, 0, 0) == 200 && spvc_constant_get_scalar_i8(row, 0, 0) == -56);
    spvc_constant_set_scalar_i8(row, 0, 0, -2);
    CHECK(spvc_constant_get_scalar_i32(row, 0, 0) == -2);
    spvc_constant_set_scalar_u16(row, 0, 0, 65535);
    CHECK(spvc_constant_get_scalar_u16(row, 0, 0) == 65535 && spvc_constant_get_scalar_i16(row, 0, 0) == -1);
    spvc_constant_set_scalar_i16(row, 0, 0, -3);
    CHECK(spvc_constant_get_scalar_i32(row, 0, 0) == -3);
    spvc_constant_set_scalar_u64(row, 0, 0, 1ULL << 40);
    CHECK(spvc_constant_get_scalar_u64(row, 0, 0) == 1ULL << 40);
    spvc_constant_set_scalar_i64(row, 0, 0, -4);
    CHECK(spvc_constant_get_scalar_i64(row, 0, 0) == -4);
    spvc_constant_set_scalar_fp64(gain, 0, 0, 0.1);
    CHECK(spvc_constant_get_scalar_fp64(gain, 0, 0) == 0.1);
    spvc_constant_set_scalar_fp16(gain, 0, 0, 0x3E00);
    CHECK(spvc_constant_get_scalar_fp16(gain, 0, 0) == 1.5f);
    spvc_constant_set_scalar_u32(row, 0, 0, 6);
    HAS(compiler, "#define SPIRV_CROSS_CONSTANT_ID_5 6\n");
    spvc_constant_set_scalar_i32(row, 0, 0, -7);
    spvc_constant_set_scalar_fp32(gain, 0, 0, 2.25f);
    HAS(compiler, "#define SPIRV_CROSS_CONSTANT_ID_4 2.25\n");
    HAS(compiler, "-7");

    for (SpvId id = 1; id < spvc_compiler_get_current_id_bound(compiler); id++) {
        spvc_constant constant = spvc_compiler_get_constant_handle(compiler, id);
        if (spvc_constant_get_scalar_fp32(constant, 0, 3) == 4.0f) spvc_constant_set_scalar_fp32(constant, 0, 2, 9.0f);
    }
    HAS(compiler, "vec4(1.0, 2.0, 9.0, 4.0)");
}

static void test_entry_points(spvc_context context) {
    spvc_compiler compiler = open_hlsl(context, "engine.comp.spv", 51);
    OK(spvc_compiler_rename_entry_point(compiler, "main", "sum::all", SpvExecutionModelGLCompute));
    CHECK(spvc_compiler_set_entry_point(compiler, "main", SpvExecutionModelGLCompute) == SPVC_ERROR_INVALID_ARGUMENT);
    OK(spvc_compiler_set_entry_point(compiler, "sum::all", SpvExecutionModelGLCompute));
    HAS(compiler, "void main(");
    CHECK(!strcmp(spvc_compiler_get_cleansed_entry_point_name(compiler, "sum::all", SpvExecutionModelGLCompute), "main"));
    set_option(compiler, SPVC_COMPILER_OPTION_HLSL_USE_ENTRY_POINT_NAME, 1);
    HAS(compiler, "void sum_all(");
    CHECK(!strcmp(spvc_compiler_get_cleansed_entry_point_name(compiler, "sum::all", SpvExecutionModelGLCompute), "sum_all"));
    spvc_compiler_set_execution_mode_with_arguments(compiler, SpvExecutionModeLocalSize, 4, 3, 2);
    CHECK(spvc_compiler_get_execution_mode_argument_by_index(compiler, SpvExecutionModeLocalSize, 1) == 3);
    HAS(compiler, "[numthreads(4, 3, 2)]");
    spvc_variable_id count = spvc_compiler_hlsl_remap_num_workgroups_builtin(compiler);
    spvc_compiler_set_decoration(compiler, count, SpvDecorationDescriptorSet, 2);
    spvc_compiler_set_decoration(compiler, count, SpvDecorationBinding, 5);
    HAS(compiler, "cbuffer SPIRV_Cross_NumWorkgroups : register(b5, space2)");
    const spvc_hlsl_resource_binding moved = {SpvExecutionModelGLCompute, 2, 5, {1, 9}, {0, 0}, {0, 0}, {0, 0}};
    OK(spvc_compiler_hlsl_add_resource_binding(compiler, &moved));
    HAS(compiler, "cbuffer SPIRV_Cross_NumWorkgroups : register(b9, space1)");
    CHECK(spvc_compiler_hlsl_is_resource_used(compiler, SpvExecutionModelGLCompute, 2, 5));

    spvc_compiler fragment = open_file(context, "engine.frag.spv", SPVC_BACKEND_GLSL);
    spvc_compiler_set_execution_mode(fragment, SpvExecutionModeEarlyFragmentTests);
    HAS(fragment, "early_fragment_tests");
    spvc_compiler_unset_execution_mode(fragment, SpvExecutionModeEarlyFragmentTests);
    LACKS(fragment, "early_fragment_tests");
    HAS(open_file(context, "engine.frag.spv", SPVC_BACKEND_JSON), "\"separate_images\"");
}

static void test_hlsl(spvc_context context) {
    spvc_compiler compiler = open_hlsl(context, "engine.frag.spv", 51);
    spvc_hlsl_resource_binding binding;
    spvc_hlsl_resource_binding_init(&binding);
    binding.stage = SpvExecutionModelFragment;
    binding.desc_set = 1;
    binding.binding = 7;
    binding.srv.register_binding = 20;
    binding.sampler.register_space = 3;
    OK(spvc_compiler_hlsl_add_resource_binding(compiler, &binding));
    binding.desc_set = SPVC_HLSL_PUSH_CONSTANT_DESC_SET;
    binding.binding = SPVC_HLSL_PUSH_CONSTANT_BINDING;
    binding.cbv.register_binding = 6;
    OK(spvc_compiler_hlsl_add_resource_binding(compiler, &binding));
    HAS(compiler, "idle : register(t20, space0)");
    HAS(compiler, "_idle_sampler : register(s0, space3)");
    HAS(compiler, "cbuffer Push : register(b6, space0)");
    CHECK(spvc_compiler_hlsl_is_resource_used(compiler, SpvExecutionModelFragment, 1, 7));
    CHECK(!spvc_compiler_hlsl_is_resource_used(compiler, SpvExecutionModelFragment, 1, 3));
    OK(spvc_compiler_hlsl_set_resource_binding_flags(compiler, SPVC_HLSL_BINDING_AUTO_SRV_BIT));
    HAS(compiler, " idle;");

    compiler = open_hlsl(context, "engine.frag.spv", 51);
    const spvc_hlsl_root_constants whole = {0, 32, 4, 2}, halves[] = {{0, 16, 4, 2}, {16, 32, 5, 3}};
    OK(spvc_compiler_hlsl_set_root_constants_layout(compiler, &whole, 1));
    HAS(compiler, "cbuffer SPIRV_CROSS_RootConstant_push : register(b4, space2)");
    HAS(compiler, "second : packoffset(c1)");
    OK(spvc_compiler_hlsl_set_root_constants_layout(compiler, halves, 2));
    HAS(compiler, "register(b5, space3)");
    HAS(compiler, "second : packoffset(c0)");
    const spvc_hlsl_root_constants overlapping = {0, 32, 1, 0};
    OK(spvc_compiler_hlsl_set_root_constants_layout(compiler, &overlapping, 1));
    CHECK(fails_with(context, compiler, "bindings overlap"));
    OK(spvc_compiler_hlsl_set_root_constants_layout(compiler, halves, 1));
    CHECK(fails_with(context, compiler, "no range of root constants holds member 1"));

    compiler = open_hlsl(context, "textured.vert.spv", 50);
    const spvc_hlsl_vertex_attribute_remap remaps[] = {{0, "POSITION"}, {0, "NORMAL"}};
    OK(spvc_compiler_hlsl_add_vertex_attribute_remap(compiler, remaps, 2));
    HAS(compiler, ": POSITION");
}

static void test_approximations(spvc_context context) {
    spvc_compiler compiler = open_file(context, "engine.frag.spv", SPVC_BACKEND_GLSL);
    spvc_compiler_set_decoration(compiler, resource(compiler, SPVC_RESOURCE_TYPE_STAGE_INPUT, 0).id, SpvDecorationFlat, 0);
    HAS(compiler, "flat in");
    compiler = open_file(context, "../oldest-targets/flat-varying-differs-by-vertex.frag.spv", SPVC_BACKEND_GLSL);
    set_option(compiler, SPVC_COMPILER_OPTION_GLSL_VERSION, 120);
    CHECK(fails_with(context, compiler, "SPVC_COMPILER_OPTION_SPVX_ALLOW_APPROXIMATIONS"));
    set_option(compiler, SPVC_COMPILER_OPTION_SPVX_ALLOW_APPROXIMATIONS, 1);
    HAS(compiler, "#version 120");

    compiler = open_hlsl(context, "../porting/large-uniform-buffers.frag.spv", 51);
    spvc_type_id block = resource(compiler, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, 1).base_type_id;
    spvc_compiler_set_member_decoration(compiler, block, 0, SpvDecorationOffset, 65536);
    CHECK(fails_with(context, compiler, "at most 64 KiB"));
    set_option(compiler, SPVC_COMPILER_OPTION_SPVX_ALLOW_APPROXIMATIONS, 1);
    HAS(compiler, "ByteAddressBuffer");
}

static void count_error(void *count, const char *message) {
    *(int *)count += strstr(message, "no Metal") != NULL;
}

static void test_metal(spvc_context context) {
    spvc_compiler metal, other = open_file(context, "engine.frag.spv", SPVC_BACKEND_GLSL);
    int errors = 0;
    spvc_context_set_error_callback(context, count_error, &errors);
    CHECK(spvc_context_create_compiler(context, SPVC_BACKEND_MSL, parse_file(context, "engine.frag.spv"),
                                       SPVC_CAPTURE_MODE_COPY, &metal) == SPVC_ERROR_INVALID_ARGUMENT);
    spvc_compiler_msl_is_rasterization_disabled(other);
    spvc_compiler_msl_needs_aux_buffer(other);
    spvc_compiler_msl_needs_swizzle_buffer(other);
    spvc_compiler_msl_needs_buffer_size_buffer(other);
    spvc_compiler_msl_needs_output_buffer(other);
    spvc_compiler_msl_needs_patch_output_buffer(other);
    spvc_compiler_msl_needs_input_threadgroup_mem(other);
    spvc_compiler_msl_add_vertex_attribute(other, NULL);
    spvc_compiler_msl_add_resource_binding(other, NULL);
    spvc_compiler_msl_add_resource_binding_2(other, NULL);
    spvc_compiler_msl_add_shader_input(other, NULL);
    spvc_compiler_msl_add_shader_input_2(other, NULL);
    spvc_compiler_msl_add_shader_output(other, NULL);
    spvc_compiler_msl_add_shader_output_2(other, NULL);
    spvc_compiler_msl_add_discrete_descriptor_set(other, 0);
    spvc_compiler_msl_set_argument_buffer_device_address_space(other, 0, 0);
    spvc_compiler_msl_is_vertex_attribute_used(other, 0);
    spvc_compiler_msl_is_shader_input_used(other, 0);
    spvc_compiler_msl_is_shader_output_used(other, 0);
    spvc_compiler_msl_is_resource_used(other, SpvExecutionModelVertex, 0, 0);
    spvc_compiler_msl_remap_constexpr_sampler(other, 0, NULL);
    spvc_compiler_msl_remap_constexpr_sampler_by_binding(other, 0, 0, NULL);
    spvc_compiler_msl_remap_constexpr_sampler_ycbcr(other, 0, NULL, NULL);
    spvc_compiler_msl_remap_constexpr_sampler_by_binding_ycbcr(other, 0, 0, NULL, NULL);
    spvc_compiler_msl_set_fragment_output_components(other, 0, 0);
    spvc_compiler_msl_get_automatic_resource_binding(other, 0);
    spvc_compiler_msl_get_automatic_resource_binding_secondary(other, 0);
    spvc_compiler_msl_add_dynamic_buffer(other, 0, 0, 0);
    spvc_compiler_msl_add_inline_uniform_block(other, 0, 0);
    spvc_compiler_msl_set_combined_sampler_suffix(other, NULL);
    spvc_compiler_msl_get_combined_sampler_suffix(other);
    CHECK(errors == 32);
    spvc_context_set_error_callback(context, NULL, NULL);

    spvc_msl_vertex_attribute attribute;
    spvc_msl_shader_interface_var variable;
    spvc_msl_shader_input input;
    spvc_msl_shader_interface_var_2 newer_variable;
    spvc_msl_resource_binding binding;
    spvc_msl_resource_binding_2 newer_binding;
    spvc_msl_constexpr_sampler sampler;
    spvc_msl_sampler_ycbcr_conversion conversion;
    spvc_msl_vertex_attribute_init(&attribute);
    spvc_msl_shader_interface_var_init(&variable);
    spvc_msl_shader_input_init(&input);
    spvc_msl_shader_interface_var_init_2(&newer_variable);
    spvc_msl_resource_binding_init(&binding);
    spvc_msl_resource_binding_init_2(&newer_binding);
    spvc_msl_constexpr_sampler_init(&sampler);
    spvc_msl_sampler_ycbcr_conversion_init(&conversion);
    CHECK(attribute.builtin == SpvBuiltInMax && variable.builtin == input.builtin && newer_variable.vecsize == 0);
    CHECK(binding.stage == SpvExecutionModelMax && newer_binding.count == 0);
    CHECK(sampler.max_anisotropy == 1 && conversion.planes == 0 && spvc_msl_get_aux_buffer_struct_version() == 1);
}

static void test_misuse(spvc_context context) {
    spvc_parsed_ir module;
    const SpvId text[] = {1, 2, 3, 4, 5};
    CHECK(spvc_context_parse_spirv(context, text, 5, &module) == SPVC_ERROR_INVALID_SPIRV);
    CHECK(spvc_context_parse_spirv(context, NULL, 5, &module) == SPVC_ERROR_INVALID_ARGUMENT);
    CHECK(spvc_context_parse_spirv(NULL, text, 5, &module) == SPVC_ERROR_INVALID_ARGUMENT);
    CHECK(spvc_compiler_compile(NULL, NULL) && !*spvc_compiler_get_name(NULL, 1) && !spvc_type_get_columns(NULL));
    CHECK(!spvc_constant_get_scalar_u32(NULL, 0, 0) && !*spvc_context_get_last_error_string(NULL));
    spvc_context_destroy(NULL);
    CHECK(fails_with(context, open_file(context, "engine.frag.spv", SPVC_BACKEND_NONE), "only reflects"));

    spvc_compiler compiler = open_file(context, "engine.frag.spv", SPVC_BACKEND_GLSL);
    spvc_compiler_options options;
    OK(spvc_compiler_create_compiler_options(compiler, &options));
    CHECK(spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, 50));
    CHECK(spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_UNKNOWN, SPVC_TRUE));
    CHECK(spvc_compiler_compile(compiler, NULL) && !spvc_compiler_hlsl_remap_num_workgroups_builtin(compiler));
    const SpvId wrong = 0xFFFFFFFF;
    const spvc_buffer_range *ranges;
    size_t count;
    CHECK(!spvc_compiler_get_type_handle(compiler, wrong) && !spvc_compiler_get_constant_handle(compiler, wrong));
    CHECK(spvc_compiler_get_active_buffer_ranges(compiler, wrong, &ranges, &count));
    CHECK(spvc_compiler_flatten_buffer_block(compiler, wrong) && !*spvc_compiler_get_name(compiler, wrong));
    spvc_reflected_resource block = resource(compiler, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, 0);
    spvc_type type = spvc_compiler_get_type_handle(compiler, block.type_id);
    CHECK(!spvc_type_get_member_type(type, wrong) && !spvc_type_get_array_dimension(type, wrong));
    CHECK(spvc_compiler_get_declared_struct_member_size(compiler, type, wrong, &count));
    spvc_compiler_set_name(compiler, wrong, "nothing");
    spvc_compiler_set_name(compiler, block.id, NULL);
    spvc_compiler_set_member_decoration(compiler, block.base_type_id, wrong, SpvDecorationOffset, 0);
    HAS(compiler, "uniform Material");
}

static void *compile_apart(void *unused) {
    spvc_context context;
    OK(spvc_context_create(&context));
    test_combined_samplers(context);
    spvc_context_destroy(context);
    return unused;
}

int main(void) {
    unsigned major, minor, patch;
    spvc_get_version(&major, &minor, &patch);
    CHECK(major == 0 && minor == SPVC_C_API_VERSION_MINOR && patch == 0);
    CHECK(!strncmp(spvc_get_commit_revision_and_timestamp(), "spvx ", 5));

    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, compile_apart, NULL));
    spvc_context context;
    OK(spvc_context_create(&context));
    void (*const tests[])(spvc_context) = {test_names_and_decorations, test_glsl, test_constants, test_entry_points,
                                           test_hlsl, test_approximations, test_metal, test_misuse};
    for (size_t index = 0; index < sizeof tests / sizeof *tests; index++) {
        tests[index](context);
        spvc_context_release_allocations(context);
    }
    spvc_context_destroy(context);
    CHECK(!pthread_join(thread, NULL));
    return 0;
}
