//! Puts bytes through the library, and panics if it breaks a promise. `random` picks the targets and the options.

use std::sync::LazyLock;

use fastrand::Rng;
use spvx::reflect::VariableKind;
use spvx::{
    AddressMode, Approximation, Diagnostic, Edits, Error, ErrorKind, Module, Options, RepairOptions, Surface,
    TexelKind, Topology, Translation, UniformBlocks, View,
};

const TARGETS: [&str; 14] = [
    "vulkan", "vulkan", "glsl450", "glsl410", "glsl330", "glsl120", "essl320", "essl310", "essl300", "essl100",
    "hlsl68", "hlsl60", "hlsl50", "hlsl30",
];

/// Something for any other stage to be linked with.
static PARTNERS: LazyLock<[Module; 2]> = LazyLock::new(|| {
    let shaders: [&[u8]; 2] = [
        include_bytes!("../../shaders/samples/textured.vert.spv"),
        include_bytes!("../../shaders/samples/lighting.frag.spv"),
    ];
    shaders.map(|bytes| Module::parse(bytes).expect("the test shaders are valid"))
});

/// The header's word for the tool that made the module, which means nothing to spvx.
pub const GENERATOR: std::ops::Range<usize> = 8..12;

/// Takes its choices from the bytes themselves, so that a fuzzer can steer them and repeat them.
pub fn choices_of(bytes: &[u8]) -> Rng {
    Rng::with_seed(bytes.get(GENERATOR).unwrap_or_default().iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte)))
}

pub fn by_generator(bytes: &[u8]) {
    everything(bytes, &mut choices_of(bytes));
}

/// For libFuzzer: changes the operands of the first `size` bytes, and now and then the choices. Gives the new size.
pub fn mutate(bytes: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    let changed = crate::damage::operands(&bytes[..size], &mut random).filter(|changed| changed.len() <= max_size);
    let Some(mut changed) = changed else { return size };
    if random.u8(..4) == 0 {
        random.fill(&mut changed[GENERATOR]);
    }
    bytes[..changed.len()].copy_from_slice(&changed);
    changed.len()
}

pub fn everything(bytes: &[u8], random: &mut Rng) {
    repair(bytes);
    let Some(module) = parse(bytes) else { return };
    for _ in 0..2 {
        translate(&module, random);
    }
    match random.u8(..4) {
        0 => inspect(&module, random),
        1 => link(&module, random),
        _ => reflect_and_edit(&module, random),
    }
}

pub fn parse(bytes: &[u8]) -> Option<Module> {
    let module = Module::parse(bytes);
    if let Err(error) = &module {
        let is_inside = error.diagnostic().word_offset().is_some_and(|offset| offset as usize <= bytes.len() / 4);
        assert!(is_inside, "{error} has no place");
    }
    accept(module)
}

pub fn repair(bytes: &[u8]) {
    let reorder = RepairOptions::new().with_reorder(true);
    if let Some(repair) = accept(spvx::repair(bytes, &reorder)) {
        assert_eq!(spvx::repair(repair.bytes(), &reorder).expect("what is repaired is valid").changes(), []);
    }
}

fn translate(module: &Module, random: &mut Rng) {
    let mut options = options(random);
    if let Some(entry) = random.choice(module.entry_points()) {
        options = options.with_entry_point(entry.name()).with_stage(entry.stage());
    }
    accept(module.translate(&options)).inspect(read);
}

fn inspect(module: &Module, random: &mut Rng) {
    let inspection = module.inspect(&options(random)).expect("no entry point is chosen");
    if random.u8(..8) == 0
        && let Some(trace) = accept(module.trace(&options(random)))
    {
        assert!(trace.changes().all(|(step, ir)| trace.after(step) == Some(ir)));
    }
    assert!(inspection.to_text().starts_with("Disassembly") && inspection.to_dot().starts_with("digraph"));
    if random.u8(..16) == 0 {
        assert!(inspection.to_html("damaged.spv").contains("damaged.spv"));
    }
}

fn link(module: &Module, random: &mut Rng) {
    let partners = PARTNERS.iter().flat_map(Module::entry_points);
    let missing = partners.filter(|partner| module.entry_points().all(|own| own.stage() != partner.stage()));
    if let Some(program) = accept(spvx::link(module.entry_points().take(5).chain(missing), &options(random))) {
        program.stages().iter().for_each(read);
        assert!(!format!("{:?}", program.manifest()).is_empty());
    }
}

/// Makes every kind of edit that the reflection has a handle for.
fn reflect_and_edit(module: &Module, random: &mut Rng) {
    let Some(all) = accept(module.reflect()) else { return };
    let mut edits = Edits::new();
    for variable in all.variables() {
        edits.rename(variable.id(), "v").rename(all.ty(variable.element_type()).id(), "T");
        if variable.kind() == VariableKind::Output && random.bool() {
            edits.remove_variable(variable.id());
        }
    }
    for constant in all.specialization_constants() {
        edits.fix_constant(constant.id(), constant.default());
    }
    accept(module.edit(&edits)).inspect(|edited| translate(edited, random));
}

fn options(random: &mut Rng) -> Options {
    let options = Options::new(TARGETS[random.usize(..TARGETS.len())].parse().expect("these are targets"));
    let options = if random.bool() { options.with_allowed(Approximation::All) } else { options };
    (0..random.u8(..3)).fold(options, |options, _| match random.u8(..16) {
        0 => options.with_uniform_blocks(UniformBlocks::Flat),
        1 => options.with_uniform_blocks(UniformBlocks::Loose),
        2 => options.with_io_blocks(true).with_separate_shader_objects(true),
        3 => options.with_flattened_arrays(true),
        4 => options.with_zeroed_variables(true),
        5 => options.with_line_directives(true).with_compact_output(true),
        6 => options.with_vulkan_coordinates(Surface::Window),
        7 => options.with_structured_buffers(true).with_read_only_images(View::ShaderResource),
        8 => options.with_allowed_extensions([""; 0]),
        9 => options.with_framebuffer_fetch(0, 0).with_view_count(2),
        10 => options.with_packed_varyings(true).with_module_semantics(true),
        11 => options.with_topology(Topology::Points).with_payload_size(12),
        12 => options.with_image_format(TexelKind::Unorm).with_address_mode(AddressMode::Mirror),
        _ => options,
    })
}

/// Builds what a translation builds only on demand.
fn read(translation: &Translation) {
    assert_eq!(translation.manifest().stage(), translation.stage());
    translation.diagnostics().iter().take(8).for_each(render);
}

fn render(diagnostic: &Diagnostic) {
    assert!(diagnostic.render("damaged.spv").contains(diagnostic.code()));
}

/// Any refusal is fine, unless it is for a fault of spvx's own.
fn accept<T>(result: Result<T, Error>) -> Option<T> {
    let check = |error: Error| {
        assert_ne!(error.kind(), ErrorKind::Internal, "{error}");
        render(error.diagnostic());
    };
    result.map_err(check).ok()
}
