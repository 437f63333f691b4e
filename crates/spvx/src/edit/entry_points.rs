//! The names, interface lists, execution modes and workgroup sizes of entry points.

use std::collections::BTreeSet;

use spirv::{BuiltIn, ExecutionMode, Op};
use spvx_ir::{EntryPoint, OperandKind, Stage};

use super::annotations::{encode, text_words};
use super::{Editor, Edits, Outcome, foreign_handle, refuse};
use crate::Error;
use crate::reflect::{ConstantId, ConstantValue, EntryPointId};

/// Groups of modes that exclude each other: setting one removes the others of its group.
const EXCLUSIVE: [&[ExecutionMode]; 10] = {
    use ExecutionMode::*;
    [
        &[LocalSize, LocalSizeId],
        &[OriginUpperLeft, OriginLowerLeft],
        &[DepthGreater, DepthLess, DepthUnchanged],
        &[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd],
        &[VertexOrderCw, VertexOrderCcw],
        &[InputPoints, InputLines, InputLinesAdjacency, Triangles, InputTrianglesAdjacency, Quads, Isolines],
        &[OutputPoints, OutputLineStrip, OutputTriangleStrip, OutputLinesEXT, OutputTrianglesEXT],
        &[PixelInterlockOrderedEXT, PixelInterlockUnorderedEXT, SampleInterlockOrderedEXT, SampleInterlockUnorderedEXT],
        &[DerivativeGroupQuadsKHR, DerivativeGroupLinearKHR],
        &[RoundingModeRTE, RoundingModeRTZ],
    ]
};

/// The stages that may have `mode`, or `None` if any may.
pub(super) fn stages(mode: ExecutionMode) -> Option<&'static [Stage]> {
    use ExecutionMode::*;
    use Stage::*;
    Some(match mode {
        LocalSize | DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR => &[Compute, Task, Mesh],
        OriginUpperLeft
        | OriginLowerLeft
        | PixelCenterInteger
        | EarlyFragmentTests
        | PostDepthCoverage
        | DepthReplacing
        | DepthGreater
        | DepthLess
        | DepthUnchanged
        | StencilRefReplacingEXT
        | PixelInterlockOrderedEXT
        | PixelInterlockUnorderedEXT
        | SampleInterlockOrderedEXT
        | SampleInterlockUnorderedEXT => &[Fragment],
        SpacingEqual
        | SpacingFractionalEven
        | SpacingFractionalOdd
        | VertexOrderCw
        | VertexOrderCcw
        | PointMode
        | Quads
        | Isolines => &[TessellationControl, TessellationEvaluation],
        Invocations
        | InputPoints
        | InputLines
        | InputLinesAdjacency
        | InputTrianglesAdjacency
        | OutputLineStrip
        | OutputTriangleStrip => &[Geometry],
        Triangles => &[TessellationControl, TessellationEvaluation, Geometry],
        OutputVertices => &[TessellationControl, TessellationEvaluation, Geometry, Mesh],
        Xfb => &[Vertex, TessellationControl, TessellationEvaluation, Geometry],
        OutputPoints => &[Geometry, Mesh],
        OutputLinesEXT | OutputTrianglesEXT | OutputPrimitivesEXT => &[Mesh],
        _ => return None,
    })
}

/// The opcode that declares an execution mode, and the words from the mode's number on.
type Mode = (Op, Vec<u32>);

impl<'a> Editor<'a> {
    pub(super) fn entry_point(&self, id: EntryPointId) -> Outcome<&'a EntryPoint> {
        self.source.module.entry_points.get(id.0).map_or_else(foreign_handle, Ok)
    }

    /// The word offset at which execution modes, names and decorations can be added.
    pub(super) fn after_entry_points(&self) -> u32 {
        let is_header = |op| {
            use Op::*;
            matches!(
                op,
                Capability | Extension | ExtInstImport | MemoryModel | EntryPoint | ExecutionMode | ExecutionModeId
            )
        };
        let last = self.source.module.entry_points.last().map_or(0, |entry| entry.offset);
        let mut instructions = self.source.instructions().skip_while(|raw| raw.offset < last);
        let end = self.source.module.binary.words().len() as u32;
        instructions.find(|raw| !raw.op().is_some_and(is_header)).map_or(end, |raw| raw.offset)
    }

    /// Rewrites the execution modes that `edits` change. Gives the specialisation constants that new workgroup sizes
    /// fix.
    pub(super) fn entry_point_modes(&mut self, edits: &Edits) -> Outcome<Vec<(ConstantId, ConstantValue)>> {
        let module = self.source.module;
        let ids: BTreeSet<_> =
            edits.modes.keys().map(|&(id, _)| id).chain(edits.workgroup_sizes.keys().copied()).collect();
        let (place, mut fixed) = (self.after_entry_points(), Vec::new());
        for id in ids {
            let entry = self.entry_point(id)?;
            if module.entry_points.iter().filter(|other| other.function == entry.function).count() > 1 {
                return refuse("the entry point shares its function, and so its execution modes, with another");
            }
            let mut modes = Vec::new();
            for mode in &entry.modes {
                let raw = module.binary.instruction(mode.offset)?;
                modes.push((raw.op().unwrap_or(Op::ExecutionMode), raw.operands[1..].to_vec()));
                self.patch.remove(raw);
            }
            for ((_, name), operands) in edits.modes.iter().filter(|((other, _), _)| *other == id) {
                let Ok(mode) = name.parse::<ExecutionMode>() else {
                    return refuse(format!("`{name}` is no execution mode"));
                };
                let words = operands.as_ref().map(|all| encode(OperandKind::ExecutionMode, mode as u32, name, all));
                match (mode, words.transpose()?) {
                    (ExecutionMode::LocalSize | ExecutionMode::LocalSizeId, _) => {
                        return refuse("a workgroup size can only be replaced, by three numbers");
                    }
                    (_, Some(words)) => set(&mut modes, entry, mode, words)?,
                    (_, None) => modes.retain(|(_, words)| words[0] != mode as u32),
                }
            }
            if let Some(size) = edits.workgroup_sizes.get(&id) {
                let words = [&[ExecutionMode::LocalSize as u32], &size[..]].concat();
                set(&mut modes, entry, ExecutionMode::LocalSize, words)?;
                for (&old, &new) in entry.workgroup_size.iter().flatten().zip(size) {
                    let constant = module.result_id(old).filter(|_| module.op(old) == spvx_ir::Op::SpecConstant);
                    fixed.extend(constant.map(|id| (ConstantId(id), new.into())));
                }
            }
            for (op, words) in modes {
                self.patch.insert(place, op, &[&[self.source.function_id(entry)], &words[..]].concat())?;
            }
        }
        Ok(fixed)
    }

    /// Gives the `WorkgroupSize` built-in the new size too, since it overrides the execution mode and the shader may
    /// read it.
    pub(super) fn workgroup_built_in(&mut self, edits: &Edits) -> Outcome {
        let (module, definitions) = (self.source.module, &self.source.definitions);
        let Some(size) = edits.workgroup_sizes.values().next() else { return Ok(()) };
        let is_size = |found: &&spvx_ir::Decoration| {
            found.kind == spirv::Decoration::BuiltIn && found.value == BuiltIn::WorkgroupSize as u32
        };
        let declared = module.decorations.iter().filter(is_size).filter_map(|found| definitions.get(found.target));
        for raw in declared.filter(|raw| raw.is(Op::ConstantComposite) || raw.is(Op::SpecConstantComposite)) {
            let mut sized = (0..).zip(&module.entry_points).filter(|(_, entry)| entry.workgroup_size.is_some());
            if sized.any(|(index, _)| edits.workgroup_sizes.get(&EntryPointId(index)) != Some(size)) {
                return refuse("the `WorkgroupSize` built-in gives all entry points one size: set the same for each");
            }
            let ([vector, id], _) = raw.split()?;
            let component = definitions.get(vector).map_or(Ok(0), |vector| vector.word(1))?;
            let mut operands = vec![vector, id];
            for &count in size {
                let constant = self.patch.new_id()?;
                self.patch.insert(raw.offset, Op::Constant, &[component, constant, count])?;
                operands.push(constant);
            }
            self.patch.replace(raw, Op::ConstantComposite, &operands)?;
        }
        Ok(())
    }

    pub(super) fn entry_point_lists(&mut self, edits: &Edits, unlisted: &BTreeSet<u32>) -> Outcome {
        let module = self.source.module;
        let name_of = |index: usize| {
            let old = module.text(module.entry_points[index].name);
            edits.entry_names.get(&EntryPointId(index)).map_or(old, String::as_str)
        };
        for (&id, name) in &edits.entry_names {
            let stage = self.entry_point(id)?.stage;
            let mut others = (0..).zip(&module.entry_points).filter(|&(index, _)| index != id.0);
            if others.any(|(index, other)| other.stage == stage && name_of(index) == name) {
                return refuse(format!("two entry points of one stage would be named `{name}`"));
            }
        }
        if edits.entry_names.is_empty() && unlisted.is_empty() {
            return Ok(());
        }
        for (index, entry) in module.entry_points.iter().enumerate() {
            let raw = module.binary.instruction(entry.offset)?;
            let mut operands = [&raw.operands[..2], &text_words(name_of(index))?].concat();
            operands.extend(self.source.interface(entry).filter(|id| !unlisted.contains(id)));
            self.patch.replace(raw, Op::EntryPoint, &operands)?;
        }
        Ok(())
    }
}

/// Refuses a change of a workgroup's size to one that is not positive, whether directly or through a fixed constant.
pub(super) fn check_workgroups(original: &spvx_ir::Module, edited: &spvx_ir::Module) -> Result<(), Error> {
    let sizes = |module: &spvx_ir::Module, index: usize| {
        let declared = module.entry_points.get(index).and_then(|entry| entry.workgroup_size);
        declared.map_or([None; 3], |sizes| sizes.map(|size| module.bits(size)))
    };
    let mut changes =
        (0..edited.entry_points.len()).flat_map(|index| std::iter::zip(sizes(original, index), sizes(edited, index)));
    if changes.all(|(before, after)| before == after || after.is_none_or(|bits| bits as i32 > 0)) {
        Ok(())
    } else {
        Err(Error::edit("each dimension of a workgroup has to be positive", None))
    }
}

fn set(modes: &mut Vec<Mode>, entry: &EntryPoint, mode: ExecutionMode, words: Vec<u32>) -> Outcome {
    if stages(mode).is_some_and(|stages| !stages.contains(&entry.stage)) {
        return refuse(format!("the {} stage has no execution mode `{mode:?}`", crate::Stage::from_ir(entry.stage)));
    }
    let group = EXCLUSIVE.into_iter().find(|group| group.contains(&mode)).unwrap_or_default();
    // A float control is given once for each width, so it replaces only a mode for the same width.
    let compared = if spvx_lower::target::is_float_control(mode) { 1..2 } else { 0..0 };
    let is_replaced = |old: &[u32]| {
        group.iter().chain([&mode]).any(|&other| other as u32 == old[0])
            && old.get(compared.clone()) == words.get(compared.clone())
    };
    modes.retain(|(_, old)| !is_replaced(old));
    let takes_ids = spvx_ir::parameters(OperandKind::ExecutionMode, mode as u32).contains(&OperandKind::IdRef);
    modes.push((if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode }, words));
    Ok(())
}
