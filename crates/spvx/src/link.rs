//! Translates the stages of one pipeline together.

use std::sync::Arc;

use spvx_ir::Binary;
use spvx_link::{ArrayLengths, Boundary, Lowered, Mismatch, Shader, Trimmed};
use spvx_lower::target::{CarriedDistances, Neighbours, PointLocations, Topology};

use crate::{
    Approximation, Diagnostic, EntryPoint, Error, ErrorKind, Options, ProgramManifest, Stage, Translation, back_end,
};

/// The translations of a pipeline's stages, which link with each other and share their slots.
#[derive(Clone, Debug)]
pub struct Program {
    stages: Vec<Translation>,
    manifest: ProgramManifest,
    of_options: Vec<Diagnostic>,
}

impl Program {
    /// Each stage, in the order in which they run.
    pub fn stages(&self) -> &[Translation] {
        &self.stages
    }

    /// The translation of one stage, if the program has it.
    pub fn stage(&self, stage: Stage) -> Option<&Translation> {
        self.stages.iter().find(|translation| translation.stage() == stage)
    }

    /// All that a host needs to know to use the program.
    pub fn manifest(&self) -> &ProgramManifest {
        &self.manifest
    }

    /// The warnings and notes of every stage, then those about the options.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.stages.iter().flat_map(Translation::diagnostics).chain(&self.of_options)
    }
}

/// Translates the stages of one pipeline, given in any order, so that they link and share their slots.
///
/// ```
/// # let vertex = std::fs::read("samples/textured.vert.spv")?;
/// # let fragment = std::fs::read("samples/textured.frag.spv")?;
/// let modules = [spvx::Module::parse(&vertex)?, spvx::Module::parse(&fragment)?];
/// let options = spvx::Options::new("essl300".parse()?).with_vulkan_coordinates(spvx::Surface::Window);
/// let program = spvx::link(modules.iter().flat_map(spvx::Module::entry_points), &options)?;
/// for stage in program.stages() {
///     println!("// {}\n{}", stage.stage(), stage.source());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// With [`Topology::Points`](crate::Topology::Points), a Direct3D program may gain a geometry shader that makes sprites.
///
/// The options that choose an entry point, name a neighbouring stage or keep blocks of varyings do not apply.
///
/// # Errors
///
/// If the stages make no pipeline, if one reads an input that the one before it does not feed, if the binding map does
/// not suit the program, or if a stage cannot be translated.
pub fn link<'m>(stages: impl IntoIterator<Item = EntryPoint<'m>>, options: &Options) -> Result<Program, Error> {
    // Each stage gets a copy of its module. Two of one kind are already an error, so any after those need none.
    let mut chosen = Vec::<EntryPoint<'_>>::new();
    for entry in stages {
        let is_second = chosen.iter().any(|other| other.stage() == entry.stage());
        chosen.push(entry);
        if is_second {
            break;
        }
    }
    let stages = chosen;
    // A resource that only dead code uses stays in the manifest, unless the target has no place for it.
    let attempt = |options: &Options| {
        link_all(&stages, options, Plan::default())
            .or_else(|_| link_all(&stages, options, Plan { forgets_dead_resources: true, ..Plan::default() }))
    };
    attempt(options).map_err(|error| crate::advice::complete(error, options, attempt))
}

/// What an earlier attempt has found out.
#[derive(Clone, Default)]
struct Plan {
    /// Whether varyings stand in for the built-ins of points, which the target lacks.
    carries_points: bool,
    carries_distances: bool,
    forgets_dead_resources: bool,
    array_lengths: ArrayLengths,
    /// The inputs that have turned out to serve only dead code, each with its stage.
    unread_inputs: Vec<(spvx_ir::Stage, spvx_ir::Value)>,
}

/// Links the stages. It starts again if lowering shows that varyings have to be packed or built-ins carried, or that
/// arrays of resources need other lengths.
fn link_all(stages: &[EntryPoint<'_>], options: &Options, plan: Plan) -> Result<Program, Error> {
    let mut shaders: Vec<Shader> = stages.iter().zip(0..).map(|(entry, origin)| entry.to_shader(origin)).collect();
    for Shader { module, origin, .. } in &shaders {
        module.check_type_sizes().map_err(|error| Error::from_ir(&error, Some(&module.binary)).of(*origin))?;
    }
    let arranged = spvx_link::arrange(&mut shaders);
    let shared = arranged.and_then(|()| spvx_link::share_tessellation_modes(&mut shaders));
    let given = Origins::of(&shaders);
    // A mismatch has to be found before trimming hides it.
    shared.and_then(|()| Boundary::plan_all(&shaders)).map_err(|mismatch| given.error(mismatch))?;
    for reader in (1..shaders.len()).rev() {
        let unread = plan.unread_inputs.iter().filter(|&&(stage, _)| stage == shaders[reader].entry.stage);
        let unread: Vec<_> = unread.map(|&(_, input)| input).collect();
        spvx_link::trim(&mut shaders, reader - 1, &unread);
    }
    if let Some(room) = options.target.sure_varyings().filter(|_| !plan.carries_points) {
        spvx_link::pack(&mut shaders, room);
    }
    let draws_points = options.source.topology == Some(Topology::Points);
    let points = plan.carries_points.then(|| spvx_link::plan_points(&mut shaders, draws_points));
    let location =
        plan.carries_distances.then(|| spvx_link::first_free_location(&shaders) + u32::from(plan.carries_points));
    let has_fragment_stage = shaders.last().is_some_and(|last| last.entry.stage == spvx_ir::Stage::Fragment);
    let origins = Origins::of(&shaders);
    let mismatch = |mismatch| origins.error(mismatch);
    let boundaries = Boundary::plan_all(&shaders).map_err(mismatch)?;

    let (mut lowered, mut stage_options) = (Vec::new(), Vec::new());
    for (position, Shader { origin, mut module, entry, .. }) in shaders.into_iter().enumerate() {
        let count = lowered.last().map_or(0, |before: &Lowered| before.program.facts.carried_distances);
        let distances = location.map(|location| CarriedDistances { location, count });
        let mut own = origins.options(position, &boundaries, points, distances, &plan, options);
        own.payload_size =
            lowered.last().and_then(|task: &Lowered| task.program.facts.payload_size).or(own.payload_size);
        let program =
            back_end::lower(&mut module, entry, options.target, &own, None).map_err(|error| error.of(origin))?;
        let has_remark = |code| program.remarks.iter().any(|remark| remark.code == code);
        if has_remark(spvx_lower::stage_io::PACKED_VARYINGS) {
            return link_all(stages, &options.clone().with_packed_varyings(true), plan);
        }
        if !plan.carries_points
            && (has_remark(Approximation::PointSize.name()) || has_remark(Approximation::PointCoord.name()))
        {
            return link_all(stages, options, Plan { carries_points: true, ..plan });
        }
        if !plan.carries_distances && has_fragment_stage && has_remark(spvx_lower::stage_io::CLIP_DROPPED) {
            return link_all(stages, options, Plan { carries_distances: true, ..plan });
        }
        lowered.push(Lowered { module, program });
        stage_options.push((origin, own));
    }

    // The inputs of the first stage are the host's to give.
    let unread = lowered[1..].iter().flat_map(|Lowered { program, .. }| {
        program.facts.unread_inputs.iter().map(|&input| (program.entry.stage, input))
    });
    let unread: Vec<_> = unread.filter(|input| !plan.unread_inputs.contains(input)).collect();
    if !unread.is_empty() {
        return link_all(stages, options, Plan { unread_inputs: [plan.unread_inputs, unread].concat(), ..plan });
    }
    if let Some(array_lengths) = spvx_link::agree_on_lengths(&lowered) {
        return link_all(stages, options, Plan { array_lengths, ..plan });
    }
    let mut programs: Vec<_> = lowered.iter_mut().map(|stage| &mut stage.program).collect();
    let assigned = spvx_lower::slots::assign(&mut programs, &options.bindings.slots);
    if let Some(array_lengths) = assigned.is_err().then(|| spvx_link::halve_guesses(&lowered)).flatten() {
        return link_all(stages, options, Plan { array_lengths, ..plan });
    }
    let unused = assigned.map_err(|error| back_end::slot_error(error, options, |stage| origins.of_stage(stage)))?;
    let mut varyings = Vec::new();
    for (writer, boundary) in boundaries.iter().enumerate() {
        varyings.extend(spvx_link::join_ports(&mut lowered, writer, boundary).map_err(mismatch)?);
    }
    #[cfg(feature = "glsl")]
    if lowered[0].program.slots.api == spvx_lower::target::Api::OpenGl {
        spvx_link::name_program(&mut lowered, &varyings);
    }

    let root_signature = cfg_select! {
        feature = "hlsl" => crate::RootSignature::if_wanted(&mut lowered, options)?,
        _ => None,
    };

    let print = |(Lowered { module, program }, (origin, own))| {
        let mut translation = back_end::print(&module, program, options.target, &own, &mut Default::default())
            .map_err(|error| error.of(origin))?;
        translation.record.linked_as = Some(origin);
        Ok(translation)
    };
    let stages = lowered.into_iter().zip(stage_options).map(print).collect::<Result<Vec<_>, Error>>()?;
    back_end::check_approximations(&stages, options)?;
    let manifest = ProgramManifest::new(options.target, &stages, root_signature);
    let mut of_options = crate::options::unused::warnings(&stages, options);
    of_options.extend(crate::options::unused::in_link(options));
    of_options.extend(options.bindings.unused_note(&unused));
    Ok(Program { stages, manifest, of_options })
}

/// What is kept of a stage for diagnostics.
struct Origin {
    /// Its position as the caller gave the stages.
    given_as: usize,
    stage: spvx_ir::Stage,
    passes_position_through: bool,
    unwritten_builtins: Vec<spirv::BuiltIn>,
    trimmed: Trimmed,
    binary: Arc<Binary>,
}

impl Origin {
    fn of(shader: &Shader) -> Self {
        Self {
            given_as: shader.origin,
            stage: shader.entry.stage,
            passes_position_through: shader.passes_position_through(),
            unwritten_builtins: shader.unwritten_builtins(),
            trimmed: shader.trimmed.clone(),
            binary: Arc::clone(&shader.module.binary),
        }
    }
}

/// The origin of each stage, in the order in which the stages run.
struct Origins(Vec<Origin>);

impl Origins {
    fn of(shaders: &[Shader]) -> Self {
        Self(shaders.iter().map(Origin::of).collect())
    }

    fn of_stage(&self, stage: spvx_ir::Stage) -> (usize, &Arc<Binary>) {
        let origin = self.0.iter().find(|origin| origin.stage == stage).expect("the error is about one of the stages");
        (origin.given_as, &origin.binary)
    }

    fn error(&self, Mismatch { message, help, places }: Mismatch) -> Error {
        let places = places.iter().map(|&(index, offset)| (offset, (self.0[index].given_as, &self.0[index].binary)));
        Error::new(ErrorKind::Link, &message, |diagnostic| diagnostic.with_help(help).in_stages(places))
    }

    fn options(
        &self,
        position: usize,
        boundaries: &[Boundary],
        points: Option<PointLocations>,
        distances: Option<CarriedDistances>,
        plan: &Plan,
        options: &Options,
    ) -> spvx_lower::target::Options {
        let agreed = |boundary: Option<&Boundary>| boundary.map(|boundary| boundary.agreed.clone()).unwrap_or_default();
        let (inputs, outputs) = (agreed(boundaries[..position].last()), agreed(boundaries.get(position)));
        let next = self.0.get(position + 1);
        let position_passes_through = next.is_some_and(|next| next.passes_position_through);
        let previous = self.0[..position].last().filter(|_| self.0[position].stage == spvx_ir::Stage::Fragment);
        let unwritten = previous.map(|previous| previous.unwritten_builtins.clone()).unwrap_or_default();
        let array_lengths = plan.array_lengths.clone();
        let Trimmed { has_unread_outputs, unread_members } = self.0[position].trimmed.clone();
        // Varyings are padded only so as to meet a stage that is translated apart.
        let is_whole = self.0.len() > 1 && self.0.last().is_some_and(|last| last.stage == spvx_ir::Stage::Fragment);
        spvx_lower::target::Options {
            next_stage: next.map(|next| next.stage),
            policies: options.source.policies - spvx_lower::compat::INTERFACE,
            neighbours: Some(Neighbours {
                inputs,
                outputs,
                position_passes_through,
                unwritten,
                points,
                distances,
                array_lengths,
                has_unread_outputs,
                unread_members,
                lists_dead_resources: !plan.forgets_dead_resources,
            }),
            packed_varyings: options.source.packed_varyings || is_whole,
            io_blocks: false,
            ..options.source.clone()
        }
    }
}
