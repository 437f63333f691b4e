//! Translates test shaders with random options and edits. Each set has to be refused, or to give source that compiles.

use std::fs;
use std::ops::Range;

use anyhow::{Result, ensure};
use fastrand::Rng;
use libtest_mimic::Trial;
use spvx::reflect::{Operand, Reflection};
use spvx::{Edits, ErrorKind, Item, Module, Options};
use spvx_foreign::{OPTIONS, Parameter, Shape, Topic};
use spvx_tests::{Shader, repository_root, split_variant, trial};

use crate::compilers::Language;

/// The options whose text is written as it is, so that only the caller can make it valid.
const UNCHECKED: [&str; 4] = ["header-line", "subpass-variable", "variable-type", "substitute"];
const NUMBERS: [u32; 12] = [0, 0, 0, 1, 1, 2, 3, 4, 7, 32, 1000, u32::MAX];
const NAMES: [&str; 8] = ["POSITION", "COLOR1", "MY_POS", "main", "float", "gl_Own", "a b", ""];
const EXTENSIONS: [&str; 4] = [
    "",
    "GL_NOPE",
    "GL_ARB_gpu_shader5,GL_EXT_gpu_shader5",
    "GL_ARB_shading_language_420pack,GL_ARB_separate_shader_objects",
];
const DECORATIONS: &str = "Location/1 Component/1 Index/1 Binding/1 DescriptorSet/1 InputAttachmentIndex/1 Offset/1 \
    ArrayStride/1 MatrixStride/1 SpecId/1 Block BufferBlock RowMajor ColMajor Flat NoPerspective Centroid Sample Patch \
    Invariant RelaxedPrecision NonWritable NonReadable Coherent Volatile Restrict PerPrimitiveEXT PerVertexKHR";
const MODES: &str = "Invocations/1 OutputVertices/1 OutputPrimitivesEXT/1 DenormPreserve/1 RoundingModeRTZ/1 \
    EarlyFragmentTests PostDepthCoverage DepthReplacing DepthGreater DepthUnchanged OriginUpperLeft OriginLowerLeft \
    PixelCenterInteger Triangles Quads Isolines InputPoints InputLines OutputPoints OutputLineStrip OutputLinesEXT \
    SpacingEqual VertexOrderCw PointMode Xfb PixelInterlockOrderedEXT DerivativeGroupQuadsKHR MaximallyReconvergesKHR";

/// glslang lacks a few extensions that drivers have, and holds workgroups to the sizes of one device.
const GLSLANG_LIMITS: [&str; 2] = ["extension not supported", "'local_size' : too large"];

/// How many sets a seed tries, until one is not refused.
const ATTEMPTS: usize = 10;

#[derive(PartialEq)]
enum Outcome {
    Refused,
    Compiled,
}

pub fn trials(seeds: Range<u64>) -> Result<Vec<Trial>> {
    let shaders = Shader::all()?;
    let of_seed = |seed| {
        let mut random = Rng::with_seed(seed);
        let shader = shaders[random.usize(..shaders.len())].clone();
        trial(format!("variations/{seed}::{}", shader.title()), move || {
            for _ in 0..ATTEMPTS {
                if check(&shader, seed, &mut random)? == Outcome::Compiled {
                    break;
                }
            }
            Ok(())
        })
    };
    Ok(seeds.map(of_seed).collect())
}

fn check(shader: &Shader, seed: u64, random: &mut Rng) -> Result<Outcome> {
    let directives = &shader.directives;
    let judged = directives.targets.iter().filter(|&target| !directives.uncompiled.contains_key(target));
    let Some(target) = random.choice(judged.collect::<Vec<_>>()) else { return Ok(Outcome::Refused) };
    let mut log = vec![target.clone()];
    let mut options = options(shader.options(target)?, random, &mut log);
    let mut translate = || {
        let module = Module::parse(&shader.module().expect("the module is checked in"))?;
        if random.bool() {
            options = without_an_extension(module.translate(&options)?.source(), options.clone(), random, &mut log);
        }
        module.edit(&edits(&module.reflect()?, random, &mut log))?.translate(&options)
    };
    let translation = match translate() {
        Ok(translation) => translation,
        Err(error) => {
            ensure!(error.kind() != ErrorKind::Internal, "{}\n{error}", log.join(" "));
            return Ok(Outcome::Refused);
        }
    };
    let (stage, manifest) = (shader.stage.parse()?, translation.manifest());
    let source = translation.source().replace(&format!(" {}(", translation.manifest().function()), " main(");
    // The source is written first, since an assertion in glslang ends the whole process.
    let path = repository_root().join(format!("target/failures/variations/{seed}.{}", shader.stage));
    fs::create_dir_all(path.parent().expect("the path has folders"))?;
    fs::write(&path, format!("{source}// {}\n", log.join(" ")))?;
    match Language::of(split_variant(target).0)?.check(&source, stage, &directives.spirv_version, manifest) {
        Err(error) if !GLSLANG_LIMITS.iter().any(|limit| error.to_string().contains(limit)) => {
            Err(error.context(format!("{}, in {}", log.join(" "), path.display())))
        }
        _ => Ok(fs::remove_file(path).map(|()| Outcome::Compiled)?),
    }
}

fn pick<T: Copy>(random: &mut Rng, all: &[T]) -> T {
    all[random.usize(..all.len())]
}

fn options(mut options: Options, random: &mut Rng, log: &mut Vec<String>) -> Options {
    let rows: Vec<_> =
        OPTIONS.iter().filter(|row| row.topic != Topic::Entry && !UNCHECKED.contains(&row.name)).collect();
    for _ in 0..random.u8(..5) {
        let row = pick(random, &rows);
        let part = |parameter: &Parameter| match (parameter.shape)() {
            Shape::Switch => "true".to_owned(),
            Shape::Number => pick(random, &NUMBERS).to_string(),
            Shape::Text => pick(random, if row.name == "extensions" { &EXTENSIONS[..] } else { &NAMES }).to_owned(),
            Shape::Choice(_, names) => random.choice(names).unwrap_or_default(),
        };
        let value = row.parameters.iter().map(part).collect::<Vec<_>>().join(":");
        // A number that is out of range is refused here, as it is by the command.
        if let Ok(changed) = row.set(options.clone(), &value) {
            log.push(format!("--{}={value:?}", row.name));
            options = changed;
        }
    }
    options
}

/// Lists the extensions that `source` uses, except one.
fn without_an_extension(source: &str, options: Options, random: &mut Rng, log: &mut Vec<String>) -> Options {
    let lines = source.lines().filter_map(|line| line.strip_prefix("#extension "));
    let mut used: Vec<_> = lines.filter_map(|rest| rest.split(' ').next()).collect();
    let Some(left_out) = random.choice(used.clone()) else { return options };
    used.retain(|&name| name != left_out);
    log.push(format!("--extensions={:?}", used.join(",")));
    options.with_allowed_extensions(used)
}

/// A name from `all`, where `/1` marks one that takes a number, and its operands.
fn annotation(all: &'static str, random: &mut Rng) -> (&'static str, Vec<Operand>) {
    let chosen = pick(random, &all.split_whitespace().collect::<Vec<_>>());
    chosen.strip_suffix("/1").map_or((chosen, Vec::new()), |name| (name, vec![pick(random, &NUMBERS).into()]))
}

fn edits(all: &Reflection, random: &mut Rng, log: &mut Vec<String>) -> Edits {
    let variables = all.variables().iter().map(|own| (Item::from(own.id()), own.name()));
    let blocks = || all.variables().iter().map(|own| all.ty(own.element_type())).filter(|ty| !ty.members().is_empty());
    let members = blocks().flat_map(|ty| ty.members()).take(8).map(|own| (own.id().into(), own.name()));
    let items: Vec<_> = variables
        .clone()
        .chain(variables)
        .chain(members)
        .chain(blocks().map(|ty| (ty.id().into(), ty.name())))
        .collect();
    let mut edits = Edits::new();
    let Some(entry) = all.entry_points().first().map(|entry| entry.id()).filter(|_| !items.is_empty()) else {
        return edits;
    };
    for _ in 0..random.u8(..3) {
        let (item, owner) = pick(random, &items);
        let ((decoration, operands), (mode, counts)) = (annotation(DECORATIONS, random), annotation(MODES, random));
        let number = pick(random, &NUMBERS);
        let (_, text) = match (random.u8(..12), item, random.choice(all.specialization_constants())) {
            (0 | 1, _, Some(constant)) => {
                (edits.fix_constant(constant.id(), number), format!("{}={number}", constant.name()))
            }
            (2, Item::Variable(variable), _) => (edits.remove_variable(variable), format!("remove({owner})")),
            (3, ..) => (edits.rename(item, pick(random, &NAMES)), format!("rename({owner})")),
            (4, ..) => (edits.set_execution_mode(entry, mode, &counts), format!("+{mode}{counts:?}")),
            (5, ..) => (edits.clear_execution_mode(entry, mode), format!("-{mode}")),
            (6, ..) if all.entry_points()[0].workgroup_size().is_some() => {
                (edits.set_workgroup_size(entry, [number, 1, 1]), format!("workgroup({number})"))
            }
            (7 | 8, ..) => (edits.clear_decoration(item, decoration), format!("{owner}-{decoration}")),
            _ => (edits.set_decoration(item, decoration, &operands), format!("{owner}+{decoration}{operands:?}")),
        };
        log.push(text);
    }
    edits
}
