//! Gives a library, which has exported functions and no entry point, an entry point that calls each of them.

use rustc_hash::FxHashMap;
use spirv::{Decoration, LinkageType};

use crate::{BlockDef, EntryPoint, Function, FunctionDef, Inst, Module, Name, Op, Path, Stage, Type, Value};

impl Module {
    /// Adds that entry point, if the module exports a function.
    pub fn library_entry(&mut self, stage: Stage) -> Option<EntryPoint> {
        let exports = self.name_exports();
        let offset = self.functions[*exports.first()?].offset;
        let mut def = FunctionDef::new(Name::NONE, Type::VOID, offset);
        let function = self.functions.next_key();
        for &export in &exports {
            let FunctionDef { parameters, result, offset, .. } = self.functions[export].clone();
            let args: Path = parameters.iter().map(|&own| self.argument(own, function, &mut def.body)).collect();
            def.body.push(self.add(Inst::new(Op::Call, result, offset), &args, &[export.as_u32()]));
        }
        def.body.push(self.add(Inst::new(Op::Return, Type::VOID, offset), &[], &[]));
        let count = def.body.len() as u32;
        def.blocks.push(BlockDef { range: 0..count, offset, ..BlockDef::default() });
        def.notable.extend(0..count);
        def.uncommon = self.uncommon.len() as u32..self.uncommon.len() as u32 + count;
        self.uncommon.extend(&def.body);
        self.functions.push(def);
        let (interface, modes) = Default::default();
        Some(EntryPoint {
            name: Name::NONE,
            stage,
            function,
            interface,
            modes,
            workgroup_size: None,
            is_nv_mesh: false,
            exports,
            offset,
        })
    }

    /// Gives each exported function the name that it is exported by, and lists them.
    fn name_exports(&mut self) -> Vec<Function> {
        let linkages = self.decorations.iter().filter(|own| own.kind == Decoration::LinkageAttributes);
        let exported = linkages.filter_map(|own| {
            // The name follows the opcode, the target and the kind.
            let raw = self.binary.instruction(own.offset - 3).ok()?;
            let (name, next) = raw.string(2).ok()?;
            (raw.word(next).ok()? != LinkageType::Import as u32).then_some((own.target, name))
        });
        let names: FxHashMap<u32, String> = exported.collect();
        let mut exports = Vec::new();
        for function in self.functions.keys() {
            let id = self.binary.instruction(self.functions[function].offset).ok().and_then(|raw| raw.result());
            if let Some(name) = id.and_then(|id| names.get(&id)) {
                self.functions[function].name = self.add_name(name);
                exports.push(function);
            }
        }
        exports
    }

    /// Adds to `body` what `caller` passes for `parameter`.
    fn argument(&mut self, parameter: Value, caller: Function, body: &mut Vec<Value>) -> Value {
        let Inst { ty, offset, .. } = self[parameter];
        let held =
            self.types.pointee(ty).filter(|_| self.types.storage_class(ty) == Some(spirv::StorageClass::Function));
        let argument = self.add(Inst::new(Op::Argument, held.unwrap_or(ty), offset), &[], &[]);
        body.push(argument);
        if held.is_none() {
            return argument;
        }
        let variable = self.add(Inst::new(Op::Local, ty, offset), &[], &[caller.as_u32()]);
        body.push(self.add(Inst::new(Op::Store, Type::VOID, offset), &[variable, argument], &[]));
        variable
    }
}
