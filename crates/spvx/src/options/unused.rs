//! Warns of options that have no effect: those that the target ignores, and values that match nothing in the shaders.

use spirv::Decoration;
use spvx_lower::interface::{Resource, StandIn};
use spvx_lower::target::tessellation::KINDS;
use spvx_lower::target::{Attachment, Options as Source};

use crate::record::Record;
use crate::target::Language;
use crate::text::{list, printable};
use crate::{Diagnostic, Options, Severity, Stage, Translation};

const MAX_LISTED: usize = 6;

/// The languages that a row of the table of options is for.
#[derive(PartialEq)]
enum Targets {
    All,
    Glsl,
    Hlsl,
}

macro_rules! given {
    ($(
        $(#[$doc:meta])*
        $method:ident $parameters:tt {
            named: ($name:literal, $takes:expr, $topic:expr, $targets:expr),
            help: $help:literal,
            $(field: $field:ident: $ty:ty,)?
            set: $set:expr,
        }
    )*) => {
        /// The names of the options for `language` alone whose fields are not at their defaults.
        fn given_for(language: &Targets, source: &Source) -> Vec<&'static str> {
            let mut names = Vec::new();
            let defaults = Source::default();
            $($(
                if $targets == *language && source.$field != defaults.$field {
                    names.push($name);
                }
            )?)*
            names
        }
    };
}

spvx_options::each_option!(given);

/// The warnings for one translation, or for all the stages of a program.
pub(crate) fn warnings(stages: &[Translation], options: &Options) -> Vec<Diagnostic> {
    if options.source == Source::default() {
        return Vec::new();
    }
    let warn = |code, message: String| Diagnostic::new(Severity::Warning, code, &message);
    let ignored = ignored(options);
    let unmatched = unmatched(stages, options).into_iter().filter(|(name, ..)| !ignored.contains(name));
    let unused = unmatched.map(|(name, problem, values)| {
        warn(
            "unused-option",
            format!("`{name}` {problem}: {}", list(values.iter().map(|own| printable(own)), MAX_LISTED)),
        )
    });
    let of_target = |name| warn("ignored-option", format!("`{name}` has no effect on {}", options.target));
    ignored.iter().map(of_target).chain(unused).collect()
}

/// The warnings for the options that say how a lone stage meets its neighbours.
pub(crate) fn in_link(options: &Options) -> impl Iterator<Item = Diagnostic> {
    let given = [("next-stage", options.source.next_stage.is_some()), ("io-blocks", options.source.io_blocks)];
    given.into_iter().filter(|&(_, is_given)| is_given).map(|(name, _)| {
        let message = format!("`{name}` has no effect, since linking decides how the stages meet");
        Diagnostic::new(Severity::Warning, "ignored-option", &message)
    })
}

fn ignored(options: &Options) -> Vec<&'static str> {
    let source = &options.source;
    match options.target.0 {
        #[cfg(feature = "hlsl")]
        Language::Hlsl(model) => {
            let mut own = given_for(&Targets::Glsl, source);
            own.extend((source.root_signature && !spvx_hlsl::root_signature::is_in(model)).then_some("root-signature"));
            own
        }
        #[cfg(feature = "glsl")]
        Language::Glsl(version) => {
            let is_vulkan = options.target.is_vulkan();
            let mut own = given_for(&Targets::Glsl, source);
            own.retain(|&name| match name {
                "float-precision" | "int-precision" => !version.is_es(),
                "uniform-blocks" | "push-constants" | "storage-buffers" | "uniform-storage" => is_vulkan,
                "heap-binding" => !is_vulkan,
                _ => false,
            });
            own.extend(given_for(&Targets::Hlsl, source));
            own.extend(source.view_count.filter(|_| is_vulkan).map(|_| "view-count"));
            own.extend(source.addressed_buffers.filter(|_| is_vulkan).map(|_| "addressed-buffers"));
            own.extend((source.view_per_draw && is_vulkan).then_some("view-per-draw"));
            own
        }
    }
}

/// Each option that has values which match nothing: its name, what is wrong with them, and those values.
fn unmatched(stages: &[Translation], options: &Options) -> Vec<(&'static str, &'static str, Vec<String>)> {
    let (source, records) = (&options.source, || stages.iter().map(|stage| &stage.record));
    let mut found = Vec::new();
    let mut add =
        |name, problem, values: Vec<String>| found.extend((!values.is_empty()).then_some((name, problem, values)));

    let lacks_attribute = |location: u32| {
        let mut vertex = records().filter(|record| record.stage == Stage::Vertex);
        vertex.any(|record| record.stage_variables(false).iter().all(|input| input.location() != location))
    };
    let semantics = source.vertex_semantics.iter().filter(|own| lacks_attribute(own.0));
    add(
        "vertex-semantic",
        "names no attribute",
        semantics.map(|(location, text)| format!("{location}:{text}")).collect(),
    );

    let is_image = |descriptor: (u32, u32)| {
        let mut resources = records().flat_map(|record| &record.resources);
        resources.any(|own| own.descriptor == Some(descriptor) && own.kind == spvx_ir::ResourceKind::CombinedSampler)
    };
    let external = source.external_samplers.iter().filter(|&&descriptor| !is_image(descriptor));
    add(
        "external-sampler",
        "names no sampled image",
        external.map(|(set, binding)| format!("{set}:{binding}")).collect(),
    );

    let descriptors = |choices: &[((u32, u32), u32)]| choices.iter().map(|own| own.0).collect::<Vec<_>>();
    type Fits = fn(&Resource) -> bool;
    let fits: [(_, _, _, Fits); 5] = [
        ("array-length", "shortens no array", descriptors(&source.array_lengths), |own| own.length.is_some()),
        ("heap-array", "names no array", descriptors(&source.heap_arrays), |own| own.heap_index.is_some()),
        ("uniform-storage", "names no storage buffer", descriptors(&source.uniform_storage), |own| {
            own.stand_in == Some(StandIn::StorageBlock)
        }),
        ("storage-format", "names no storage image", source.storage_formats.iter().map(|own| own.0).collect(), |own| {
            own.kind == spvx_ir::ResourceKind::StorageImage
        }),
        ("single-level", "names no image", source.single_levels.clone(), |own| own.image.is_some()),
    ];
    for (name, problem, mut named, fits) in fits {
        // An array of samplers that is combined with images is no resource of its own.
        let is_paired = |own: &Resource, descriptor| {
            own.pairing.is_some_and(|pairing| (pairing.set, pairing.binding) == descriptor)
        };
        let is_fit = |own: &Resource, descriptor| {
            (own.descriptor == Some(descriptor) && fits(own)) || is_paired(own, descriptor)
        };
        named.retain(|&descriptor| !records().flat_map(|record| &record.resources).any(|own| is_fit(own, descriptor)));
        add(name, problem, named.iter().map(|(set, binding)| format!("{set}:{binding}")).collect());
    }

    for (index, attachment) in &source.attachments {
        let name = match attachment {
            Attachment::Framebuffer { .. } => "framebuffer-fetch",
            Attachment::Variable { .. } => "subpass-variable",
            Attachment::PixelLocal { .. } => "pixel-local-attachment",
        };
        if records().any(|record| record.stage == Stage::Fragment && !has_attachment(record, *index)) {
            add(name, "names no subpass input", vec![index.to_string()]);
        }
    }

    let is_written = |text: &str| stages.iter().any(|stage| stage.source().contains(text));
    for (name, choices) in [("variable-type", &source.variable_types), ("substitute", &source.substitutes)] {
        add(
            name,
            "names no variable",
            choices.iter().filter(|own| !is_written(&own.1)).map(|own| own.0.clone()).collect(),
        );
    }

    #[cfg(feature = "glsl")]
    {
        let unknown = source.allowed_extensions.iter().flatten().filter(|name| !spvx_glsl::is_known_extension(name));
        add("extensions", "names what spvx never uses", unknown.cloned().collect());
    }

    let alone = records().filter(|record| source.root_signature && record.linked_as.is_none());
    add(
        "root-signature",
        "needs `link`, and this stage is alone",
        alone.map(|record| record.stage.to_string()).collect(),
    );

    let modes = &source.tessellation_modes;
    let is_overruled = |mode: &&spirv::ExecutionMode| {
        let kinds = KINDS.iter().filter(|kind| kind.contains(mode));
        kinds.filter_map(|kind| modes.iter().find(|own| kind.contains(own))).any(|first| first != *mode)
    };
    add(
        "tessellation",
        "has modes that an earlier one excludes",
        modes.iter().filter(is_overruled).map(|mode| format!("{mode:?}")).collect(),
    );
    found
}

fn has_attachment(record: &Record, index: u32) -> bool {
    let mut decorations = record.binary.instructions().flatten().filter(|raw| raw.is(spirv::Op::Decorate));
    decorations.any(|raw| raw.operands.get(1..) == Some(&[Decoration::InputAttachmentIndex as u32, index]))
}
