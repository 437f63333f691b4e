//! Entry points and execution modes, read once every id is known.

use smallvec::SmallVec;
use spirv::{ExecutionMode, ExecutionModel, Op as Spv};

use super::Decoder;
use super::ids::{Def, bad_id};
use crate::{EntryPoint, Error, Function, Mode, Op, RawInstruction, Result, Sorting, Stage, Type, Value};

impl Decoder<'_> {
    pub(super) fn entry_points(&mut self) -> Result<()> {
        let deferred = std::mem::take(&mut self.deferred);
        deferred.iter().filter(|raw| raw.is(Spv::EntryPoint)).try_for_each(|&raw| self.entry_point(raw))?;
        let mut by_function: SmallVec<[(Function, usize); 4]> =
            self.module.entry_points.iter().map(|entry| entry.function).zip(0..).collect();
        by_function.order();
        let mut modes = 0;
        for &raw in deferred.iter().filter(|raw| !raw.is(Spv::EntryPoint)) {
            let function = self.entry_function(raw, raw.word(0)?)?;
            let own = &by_function[by_function.partition_point(|entry| entry.0 < function)
                ..by_function.partition_point(|entry| entry.0 <= function)];
            modes += own.len() * raw.operands.len();
            if modes > self.binary.max_shared() {
                return Err(self.binary.too_much_growth(raw.offset));
            }
            self.execution_mode(raw, own)?;
        }
        if let Some(size) = self.workgroup_size {
            let size = self.sizes(self.module[size].offset, self.module.args(size))?;

            for entry in self.module.entry_points.iter_mut().filter(|entry| entry.stage.has_workgroups()) {
                entry.workgroup_size = Some(size);
            }
        }
        Ok(())
    }

    fn entry_function(&self, raw: RawInstruction<'_>, id: u32) -> Result<Function> {
        let function = match self.ids.get(id).def {
            Def::Function(function) => function,
            Def::Undefined => return Err(bad_id(raw, id, "is never defined, so the module may be truncated")),
            _ => return Err(bad_id(raw, id, "is not a function")),
        };
        let def = &self.module.functions[function];
        if def.result != Type::VOID || !def.parameters.is_empty() {
            return Err(bad_id(raw, id, "cannot be an entry point, since it has parameters or a result"));
        }
        Ok(function)
    }

    fn entry_point(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        let ([model, function], _) = raw.split()?;
        let Some(stage) = ExecutionModel::from_u32(model).and_then(Stage::from_model) else {
            return Err(Error::unsupported(raw.offset, "the entry point is not a shader stage"));
        };
        let function = self.entry_function(raw, function)?;
        let (name, listed_from) = self.names.read(raw, 2)?;
        let mut interface = SmallVec::new();
        for &id in &raw.operands[listed_from..] {
            let value = self.global_value(raw, id)?;
            match self.module.op(value) {
                Op::Global => interface.push(value),
                Op::Unknown => {}
                _ => return Err(bad_id(raw, id, "is not a global variable")),
            }
        }
        let (modes, offset) = (SmallVec::new(), raw.offset);
        self.module.entry_points.push(EntryPoint {
            name,
            stage,
            function,
            interface,
            modes,
            workgroup_size: None,
            is_nv_mesh: model == ExecutionModel::TaskNV as u32 || model == ExecutionModel::MeshNV as u32,
            exports: Vec::new(),
            offset,
        });
        Ok(())
    }

    fn execution_mode(&mut self, raw: RawInstruction<'_>, entries: &[(Function, usize)]) -> Result<()> {
        let ([_, mode], operands) = raw.split()?;
        let mode = ExecutionMode::from_u32(mode)
            .ok_or_else(|| Error::unsupported(raw.offset, "the execution mode is unknown"))?;
        let size: SmallVec<[Value; 3]> = match mode {
            ExecutionMode::LocalSize => {
                operands.iter().map(|&n| self.module.constant(Type::UINT, n.into(), raw.offset)).collect()
            }
            ExecutionMode::LocalSizeId => {
                operands.iter().map(|&id| self.global_value(raw, id)).collect::<Result<_>>()?
            }
            _ => SmallVec::new(),
        };
        let size = (!size.is_empty()).then(|| self.sizes(raw.offset, &size)).transpose()?;
        for &(_, index) in entries {
            let entry = &mut self.module.entry_points[index];
            entry.modes.push(Mode { mode, literals: operands.into(), offset: raw.offset });
            entry.workgroup_size = size.or(entry.workgroup_size);
        }
        Ok(())
    }

    fn sizes(&self, offset: u32, values: &[Value]) -> Result<[Value; 3]> {
        let is_count =
            |&value: &Value| self.module.ty(value).with_sign(false) == Type::UINT && self.module.ty(value).is_int();
        let sizes = <[Value; 3]>::try_from(values).ok().filter(|sizes| sizes.iter().all(is_count));
        sizes.ok_or_else(|| Error::invalid(offset, "a workgroup size needs three 32-bit integers"))
    }
}
