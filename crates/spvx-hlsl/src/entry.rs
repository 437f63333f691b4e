//! The attributes and the parameters of `main`, and of a hull shader's patch function.

use spirv::BuiltIn;
use spirv::ExecutionMode::{self, *};
use spvx_emit::Precedence;
use spvx_ir::{Function, Op, Stage, Value};

use crate::features::{Feature, require};
use crate::signature::parameter;
use crate::signature::{self, Group, has_group};
use crate::{Printer, limits, payloads};

const PATCH_FUNCTION: &str = "patch_main";

/// The pieces of the profile to compile the source for, such as `vs_5_0`.
pub fn profile(stage: Stage, model: u8) -> [&'static str; 3] {
    let number = |digit: u8| &"_0_1_2_3_4_5_6_7_8_9"[2 * usize::from(digit)..][..2];
    [describe(stage).0, number(model / 10), number(model % 10)]
}

/// The prefix of a stage's profile, its name in `[shader(...)]` if it goes in a library, and the feature that it needs.
pub(crate) fn describe(stage: Stage) -> (&'static str, &'static str, Option<Feature>) {
    let in_library = |kind| ("lib", kind, Some(Feature::RayTracing));
    match stage {
        Stage::Vertex => ("vs", "", None),
        Stage::TessellationControl => ("hs", "", Some(Feature::Tessellation)),
        Stage::TessellationEvaluation => ("ds", "", Some(Feature::Tessellation)),
        Stage::Geometry => ("gs", "", Some(Feature::Geometry)),
        Stage::Fragment => ("ps", "", None),
        Stage::Compute => ("cs", "", Some(Feature::Compute)),
        Stage::Task => ("as", "", Some(Feature::Mesh)),
        Stage::Mesh => ("ms", "", Some(Feature::Mesh)),
        Stage::RayGeneration => in_library("raygeneration"),
        Stage::Intersection => in_library("intersection"),
        Stage::AnyHit => in_library("anyhit"),
        Stage::ClosestHit => in_library("closesthit"),
        Stage::Miss => in_library("miss"),
        Stage::Callable => in_library("callable"),
    }
}

/// Claims the name that an option gives the entry function, so that nothing else takes it.
pub(crate) fn reserve_name(p: &mut Printer<'_>) {
    if let Some(name) = p.options.export_name.as_deref().filter(|&name| name != "main") {
        let symbol = p.claim_text(name);
        if p.text(symbol) != name {
            p.refuse(format!("HLSL cannot name a function {name:?}"), None);
        }
    }
}

/// The group whose struct an entry function returns, if it returns one.
fn result(p: &Printer<'_>, function: Function) -> Option<Group> {
    let group = if p.program.patch_function == Some(function) { Group::Patch } else { Group::Output(0) };
    Some(group).filter(|&group| has_group(p, group) && !matches!(p.program.entry.stage, Stage::Geometry | Stage::Mesh))
}

pub(crate) fn begin(p: &mut Printer<'_>, function: Function) {
    let is_main = function == p.program.entry.function;
    if is_main {
        crate::root_signature::write_attribute(p);
        attributes(p);
    }
    let result = result(p, function).map(Group::names);
    p.put(result.map_or("void", |(ty, _)| ty));
    p.put(" ");
    p.put(if is_main { p.options.export_name.as_deref().unwrap_or("main") } else { PATCH_FUNCTION });
    p.put("(");
    parameters(p, is_main);
    p.put(")");
    p.open_brace();
    if let Some((ty, variable)) = result {
        p.returned = Some(variable);
        p.put_all(&["    ", ty, " ", variable, " = (", ty, ")0;\n"]);
    }
}

pub(crate) fn end(p: &mut Printer<'_>, function: Function) {
    if let Some((_, variable)) = result(p, function).map(Group::names) {
        p.put_all(&["    return ", variable, ";\n"]);
    }
}

fn word_for(p: &Printer<'_>, words: &[(ExecutionMode, &'static str)]) -> Option<&'static str> {
    words.iter().find(|&&(mode, _)| p.program.entry.has_mode(mode)).map(|&(_, word)| word)
}

fn quoted(p: &mut Printer<'_>, attribute: &str, word: Option<&str>) {
    match word {
        Some(word) => p.put_all(&["[", attribute, "(\"", word, "\")]\n"]),
        None => p.refuse(format!("HLSL has no `{attribute}` for this entry point's execution modes"), None),
    }
}

fn numbered(p: &mut Printer<'_>, attribute: &str, number: u32) {
    p.put_all(&["[", attribute, "("]);
    p.number(number);
    p.put(")]\n");
}

fn attributes(p: &mut Printer<'_>) {
    let entry = &p.program.entry;
    for mode in &entry.modes {
        p.origin = mode.offset;
        match mode.mode {
            EarlyFragmentTests => {
                require(p, Feature::EarlyTests);
                p.put("[earlydepthstencil]\n")
            }
            DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR => require(p, Feature::ComputeDerivatives),
            DepthGreater | DepthLess | PostDepthCoverage | Xfb | Invocations | OutputVertices | OutputPrimitivesEXT => {
            }
            InputPoints | InputLines | InputLinesAdjacency | InputTrianglesAdjacency => {}
            OutputPoints | OutputLineStrip | OutputTriangleStrip | OutputLinesEXT | OutputTrianglesEXT => {}
            PixelInterlockOrderedEXT | PixelInterlockUnorderedEXT | SampleInterlockOrderedEXT => {}
            SampleInterlockUnorderedEXT | ShadingRateInterlockOrderedEXT | ShadingRateInterlockUnorderedEXT => {}
            other if spvx_lower::target::tessellation::is_mode(other) => {}
            other => p.check_mode(other),
        }
    }
    p.origin = entry.offset;
    let vertices = entry.mode_operand(OutputVertices).unwrap_or(1).max(1);
    match entry.stage {
        Stage::TessellationControl | Stage::TessellationEvaluation => tessellation(p, vertices),
        Stage::Geometry => geometry(p, vertices),
        Stage::Mesh => {
            quoted(p, "outputtopology", word_for(p, &[(OutputLinesEXT, "line"), (OutputTrianglesEXT, "triangle")]));
            workgroup(p);
        }
        Stage::Compute | Stage::Task => workgroup(p),
        stage if stage.traces_rays() => quoted(p, "shader", Some(describe(stage).1)),
        _ => {}
    }
}

fn tessellation(p: &mut Printer<'_>, points: u32) {
    quoted(p, "domain", word_for(p, &[(Triangles, "tri"), (Isolines, "isoline"), (Quads, "quad")]));
    if p.program.entry.stage == Stage::TessellationControl {
        let spacings = [
            (SpacingEqual, "integer"),
            (SpacingFractionalEven, "fractional_even"),
            (SpacingFractionalOdd, "fractional_odd"),
        ];
        let topologies = [
            (PointMode, "point"),
            (Isolines, "line"),
            (VertexOrderCw, "triangle_cw"),
            (VertexOrderCcw, "triangle_ccw"),
        ];
        quoted(p, "partitioning", word_for(p, &spacings));
        quoted(p, "outputtopology", word_for(p, &topologies));
        numbered(p, "outputcontrolpoints", points);
        quoted(p, "patchconstantfunc", Some(PATCH_FUNCTION));
    }
}

fn geometry(p: &mut Printer<'_>, vertices: u32) {
    let outputs = p.dialect.signature.iter().filter(|element| matches!(element.group, Group::Output(_)));
    let scalars: u32 = outputs.map(|element| element.port.ty.lanes()).sum();
    let instances = p.program.entry.mode_operand(Invocations).unwrap_or(1);
    if vertices.saturating_mul(scalars) > 1024 || instances > 32 {
        p.refuse("a Direct3D geometry shader emits at most 1024 scalars, and has at most 32 instances", None);
    }
    numbered(p, "maxvertexcount", vertices);
    if instances > 1 {
        require(p, Feature::GeometryStreams);
        numbered(p, "instance", instances);
    }
}

fn workgroup(p: &mut Printer<'_>) {
    let (module, entry) = (p.module, &p.program.entry);
    let sizes = entry.workgroup_size.map(|sizes| sizes.map(|size| module.resolve(size)));
    let [x, y, z] = sizes.map_or([u64::MAX; 3], |sizes| sizes.map(|size| module.default_bits(size).unwrap_or(1)));
    let (invocations, most) =
        (x.saturating_mul(y).saturating_mul(z), if entry.stage == Stage::Compute { 1024 } else { 128 });
    let is_flat = spvx_lower::interface::is_declared_flat(module, entry);
    let z = if is_flat { 1 } else { z };
    if invocations > most || (z > 64 && entry.stage == Stage::Compute) {
        p.refuse(format!("this Direct3D stage has at most {most} invocations in a workgroup, and 64 in Z"), None);
    } else if invocations > 768 || z > 1 {
        require(p, Feature::FullCompute);
    }
    limits::check_workgroup_memory(p);
    p.put("[numthreads(");
    for (size, separator) in
        sizes.into_iter().flatten().zip(if is_flat { [" * ", " * ", ", 1, 1"] } else { [", ", ", ", ""] })
    {
        match module.bits(size) {
            Some(count) => p.number(count),
            None => p.expression(size, if is_flat { Precedence::Product } else { Precedence::Any }),
        }
        p.put(separator);
    }
    p.put(")]\n");
}

fn array_parameter(p: &mut Printer<'_>, words: &[&str], length: u32) {
    parameter(p, words);
    p.put("[");
    p.number(length);
    p.put("]");
}

fn parameters(p: &mut Printer<'_>, is_main: bool) {
    let (entry, vertices) = (&p.program.entry, p.program.input_vertices);
    let patch = |p: &mut Printer<'_>, kind| {
        parameter(p, &[kind, "<StageInput, "]);
        p.number(vertices);
        p.put("> stage_input");
    };
    match entry.stage {
        Stage::TessellationControl => patch(p, "InputPatch"),
        Stage::TessellationEvaluation => {
            parameter(p, &["StagePatch stage_patch"]);
            patch(p, "const OutputPatch");
        }
        Stage::Geometry => {
            let primitive = ["", "point", "line", "triangle", "lineadj", "", "triangleadj"][vertices as usize];
            array_parameter(p, &[primitive, " StageInput stage_input"], vertices);
        }
        _ if has_group(p, Group::Input) => parameter(p, &["StageInput stage_input"]),
        _ => {}
    }
    for index in 0..p.dialect.signature.len() {
        let element = p.dialect.signature[index];
        if element.group == Group::Parameter
            && (is_main || element.port.attributes.builtin != Some(BuiltIn::InvocationId))
        {
            parameter(p, &[]);
            signature::declare_element(p, &element);
        }
    }
    payloads::parameters(p);
    p.origin = entry.offset;
    match entry.stage {
        Stage::Geometry => streams(p),
        Stage::Mesh => mesh_outputs(p),
        _ => {}
    }
}

fn streams(p: &mut Printer<'_>) {
    let kinds = [(OutputPoints, "Point"), (OutputLineStrip, "Line"), (OutputTriangleStrip, "Triangle")];
    let kind = word_for(p, &kinds).unwrap_or("Point");
    let used = p.dialect.signature.iter().filter_map(|element| match element.group {
        Group::Output(stream) => Some(stream),
        _ => None,
    });
    let last = used.max().unwrap_or(0);
    if last > 0 {
        require(p, Feature::GeometryStreams);
    }
    if last > 3 || (last > 0 && kind != "Point") {
        p.refuse("Direct3D has four streams, and several only for points", None);
    }
    for stream in 0..=last.min(3) {
        parameter(p, &["inout ", kind, "Stream<", stream_type(p, stream).0, "> ", STREAMS[stream as usize]]);
    }
}

const STREAMS: [&str; 4] = ["stage_stream", "stage_stream1", "stage_stream2", "stage_stream3"];

/// The names of a stream's struct and variable. A stream with no outputs is declared only so that later streams keep
/// their numbers, and borrows the struct of stream 0.
fn stream_type(p: &Printer<'_>, stream: u8) -> (&'static str, &'static str) {
    Group::Output(if has_group(p, Group::Output(stream)) { stream } else { 0 }).names()
}

/// Declares the statics in which a geometry shader builds its next vertex, so that any function can write outputs.
pub(crate) fn declare_vertices(p: &mut Printer<'_>) {
    for group in (0..4).map(Group::Output).filter(|_| p.program.entry.stage == Stage::Geometry) {
        if has_group(p, group) {
            let (ty, variable) = group.names();
            p.put_all(&["static ", ty, " ", variable, " = (", ty, ")0;\n"]);
        }
    }
}

pub(crate) fn use_stream(p: &mut Printer<'_>, inst: Value) {
    let stream = p.module.args(inst).first().map_or(Some(0), |&stream| p.module.index(stream));
    let Some(stream) = stream
        .and_then(|stream| u8::try_from(stream).ok())
        .filter(|&stream| stream < 4 && has_group(p, Group::Output(stream)))
    else {
        return p.refuse("HLSL needs a constant stream that has outputs", None);
    };
    match p.module.op(inst) {
        Op::EmitVertex | Op::EmitStreamVertex => {
            p.put_all(&[STREAMS[stream as usize], ".Append(", stream_type(p, stream).1, ")"])
        }
        _ => p.put_all(&[STREAMS[stream as usize], ".RestartStrip()"]),
    }
}

fn mesh_outputs(p: &mut Printer<'_>) {
    let entry = &p.program.entry;
    let [vertices, primitives] =
        [OutputVertices, OutputPrimitivesEXT].map(|mode| entry.mode_operand(mode).unwrap_or(1).max(1));
    if vertices.max(primitives) > 256 {
        p.refuse("a Direct3D mesh has at most 256 vertices and 256 primitives", None);
    }
    array_parameter(p, &["out vertices StageOutput stage_output"], vertices);
    let indices = if entry.has_mode(OutputLinesEXT) { "uint2" } else { "uint3" };
    array_parameter(p, &["out indices ", indices, " stage_indices"], primitives);
    if has_group(p, Group::Primitive) {
        array_parameter(p, &["out primitives StagePrimitive stage_primitive"], primitives);
    }
}
