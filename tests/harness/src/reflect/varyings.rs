//! A stage's inputs and outputs, location by location: the level at which every target has to agree.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use rspirv::dr::Operand::{self, IdRef, LiteralBit32};
use rspirv::spirv::{BuiltIn, Capability, Decoration, Op, StorageClass, Word};

use super::Reflection;
use crate::job::Numeric;

pub type Interface = BTreeMap<u32, Location>;

#[derive(Clone, Copy)]
pub struct Location {
    pub numeric: Numeric,
    pub components: [bool; 4],
    pub qualifiers: Qualifiers,
}

/// Those that two stages have to agree on.
#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub flat: bool,
    pub no_perspective: bool,
    pub sample: bool,
    pub patch: bool,
    pub per_primitive: bool,
}

impl Qualifiers {
    fn with(self, decoration: impl Fn(Decoration) -> Option<u32>) -> Self {
        let has = |wanted| decoration(wanted).is_some();
        Self {
            flat: self.flat || has(Decoration::Flat),
            no_perspective: self.no_perspective || has(Decoration::NoPerspective),
            sample: self.sample || has(Decoration::Sample),
            patch: self.patch || has(Decoration::Patch),
            per_primitive: self.per_primitive || has(Decoration::PerPrimitiveEXT),
        }
    }
}

/// How many clip and cull distances a stage writes.
#[derive(Clone, Copy)]
pub struct Distances {
    pub clip: u32,
    pub cull: u32,
}

/// Where the next value goes.
#[derive(Clone, Copy)]
struct Cursor {
    location: u32,
    component: u32,
    qualifiers: Qualifiers,
}

impl Reflection {
    /// The locations that the `listed` variables of `class` occupy. If `arrayed`, each but those of a patch is an
    /// array with an element for each vertex.
    pub fn locations(&self, listed: &[Word], class: StorageClass, arrayed: bool) -> Result<Interface> {
        let mut locations = Interface::new();
        for variable in self.variables().filter(|variable| variable.class == class && listed.contains(&variable.id)) {
            let decoration = |decoration| self.decoration(variable.id, decoration);
            let qualifiers = Qualifiers::default().with(decoration);
            let ty = match self.definition(variable.pointee) {
                (Op::TypeArray, &[IdRef(element), _]) if arrayed && !qualifiers.patch => element,
                _ => variable.pointee,
            };
            let member_location = self.member_decoration(ty, 0, Decoration::Location);
            if let Some(location) = decoration(Decoration::Location).or(member_location) {
                let component = decoration(Decoration::Component).unwrap_or(0);
                self.occupy(ty, Cursor { location, component, qualifiers }, &mut locations)?;
            }
        }
        Ok(locations)
    }

    /// Returns the location after the value.
    fn occupy(&self, id: Word, cursor: Cursor, locations: &mut Interface) -> Result<u32> {
        let mut repeat = |element, count| {
            (0..count)
                .try_fold(cursor.location, |location, _| self.occupy(element, Cursor { location, ..cursor }, locations))
        };
        let (scalar, count) = match self.definition(id) {
            (Op::TypeMatrix, &[IdRef(column), LiteralBit32(count)]) => return repeat(column, count),
            (Op::TypeArray, &[IdRef(element), IdRef(length)]) => return repeat(element, self.length(length)?),
            (Op::TypeStruct, members) => {
                return (0..).zip(members).try_fold(cursor.location, |next, (index, member)| {
                    let decoration = |decoration| self.member_decoration(id, index, decoration);
                    let cursor = Cursor {
                        location: decoration(Decoration::Location).unwrap_or(next),
                        component: decoration(Decoration::Component).unwrap_or(0),
                        qualifiers: cursor.qualifiers.with(decoration),
                    };
                    self.occupy(member.unwrap_id_ref(), cursor, locations)
                });
            }
            (Op::TypeVector, &[IdRef(scalar), LiteralBit32(count)]) => (scalar, count),
            _ => (id, 1),
        };
        if self.definition(scalar).1[0] != LiteralBit32(32) {
            bail!("the harness has only 32-bit inputs and outputs");
        }
        let unused = Location { numeric: self.numeric(scalar)?, components: [false; 4], qualifiers: cursor.qualifiers };
        locations.entry(cursor.location).or_insert(unused).components[cursor.component as usize..][..count as usize]
            .fill(true);
        Ok(cursor.location + 1)
    }

    pub fn has_second_source(&self) -> bool {
        self.variables().any(|variable| self.decoration(variable.id, Decoration::Index) == Some(1))
    }

    pub fn outputs_primitive_id(&self) -> bool {
        let is_id = |id| self.decoration(id, Decoration::BuiltIn) == Some(BuiltIn::PrimitiveId as u32);
        self.variables().any(|variable| variable.class == StorageClass::Output && is_id(variable.id))
    }

    pub fn distances(&self) -> Result<Distances> {
        Ok(Distances {
            clip: self.distance_count(Capability::ClipDistance, BuiltIn::ClipDistance)?,
            cull: self.distance_count(Capability::CullDistance, BuiltIn::CullDistance)?,
        })
    }

    fn distance_count(&self, capability: Capability, built_in: BuiltIn) -> Result<u32> {
        // glslang declares both arrays in every vertex shader; only the capability shows that one is used.
        if !self.with_opcode(Op::Capability).any(|declared| declared.operands == [Operand::Capability(capability)]) {
            return Ok(0);
        }
        let arrays = self.decorations.iter().filter_map(|(&(id, member, decoration), &value)| {
            (decoration == Decoration::BuiltIn && value == built_in as u32).then(|| match member {
                Some(member) => Some(self.definition(id).1[member as usize].unwrap_id_ref()),
                None => self.variables().find(|variable| variable.id == id).map(|variable| variable.pointee),
            })?
        });
        // Of an input and an output, the one that is not used has a length of 1.
        arrays
            .map(|array| self.length(self.definition(array).1[1].unwrap_id_ref()))
            .try_fold(0, |most, length| Ok(length?.max(most)))
    }
}
