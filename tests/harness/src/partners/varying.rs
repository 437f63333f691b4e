//! The variables through which a partner meets the stage under test.
//!
//! Where stages meet by location, a partner has one vector at each, whatever the other stage declares there. Where
//! they meet by name, it declares what the manifest lists.

use anyhow::{Context, Result};
use spvx::StageVariable;

use super::Dialect;
use crate::glsl_type::GlslType;
use crate::job::Numeric;
use crate::reflect::{Interface, Location, Qualifiers};

#[derive(Clone)]
pub struct Varying {
    name: String,
    ty: GlslType,
    length: Option<u32>,
    location: u32,
    flat: bool,
    /// Whether the declaration states the location.
    located: bool,
}

/// The part of a varying at one location.
pub struct Slot<'a> {
    pub location: u32,
    pub original: Location,
    pub ty: GlslType,
    name: &'a str,
    subscripts: String,
}

impl Slot<'_> {
    /// `vertex` is the subscript that picks a vertex, where there are several.
    pub fn expression(&self, vertex: &str) -> String {
        format!("{}{}{}", self.name, if self.original.qualifiers.patch { "" } else { vertex }, self.subscripts)
    }
}

impl Varying {
    pub fn named(variable: &StageVariable, located: bool) -> Result<Self> {
        Ok(Self {
            name: variable.name().into(),
            ty: variable.type_name().parse()?,
            length: variable.array_length(),
            location: variable.location(),
            flat: variable.is_flat(),
            located,
        })
    }
}

pub struct Varyings<'a> {
    interface: &'a Interface,
    list: Vec<Varying>,
}

impl<'a> Varyings<'a> {
    pub fn new(interface: &'a Interface, named: Option<&[Varying]>) -> Self {
        let vector = |(&location, original): (&u32, &Location)| Varying {
            name: format!("at{location}"),
            ty: GlslType::vector(original.numeric, 4),
            length: None,
            location,
            flat: original.qualifiers.flat,
            located: true,
        };
        let list = match named {
            Some(named) => named.iter().filter(|varying| interface.contains_key(&varying.location)).cloned().collect(),
            None => interface.iter().map(vector).collect(),
        };
        Self { interface, list }
    }

    /// `direction` is `in` or `out`. `vertices` is `[]` where there are several.
    pub fn declarations(&self, dialect: &Dialect, direction: &'static str, vertices: &str) -> Vec<String> {
        let declare = |varying: &Varying| {
            let Varying { name, ty, location, .. } = varying;
            let Qualifiers { no_perspective, sample, patch, per_primitive, .. } = self.interface[location].qualifiers;
            let (layout, modern) = (format!("layout(location = {location})"), !dialect.is_legacy());
            let reads_pixels = direction == "in" && vertices.is_empty();
            let needs_flat = reads_pixels && ty.numeric != Numeric::Float && !dialect.links_by_name();
            let qualifiers = [
                (varying.located, layout.as_str()),
                (modern && (varying.flat || needs_flat), "flat"),
                (modern && no_perspective, "noperspective"),
                (modern && sample, "sample"),
                (patch, "patch"),
                (per_primitive, "perprimitiveEXT"),
                (true, dialect.keyword(direction, "varying")),
            ];
            let qualifiers: Vec<_> = qualifiers.iter().filter(|(applies, _)| *applies).map(|(_, word)| *word).collect();
            let length = varying.length.map(|length| format!("[{length}]")).unwrap_or_default();
            format!("{} {} {name}{}{length};", qualifiers.join(" "), ty.name(), if patch { "" } else { vertices })
        };
        self.list.iter().map(declare).collect()
    }

    pub fn slots(&self) -> Vec<Slot<'_>> {
        let subscripts = |count: Option<u32>| match count {
            Some(count) => (0..count).map(|index| format!("[{index}]")).collect(),
            None => vec![String::new()],
        };
        let mut slots = Vec::new();
        for Varying { name, ty, length, location, .. } in &self.list {
            let columns = subscripts((ty.columns > 1).then_some(ty.columns));
            let elements = subscripts(*length);
            let parts = elements.iter().flat_map(|element| columns.iter().map(move |column| element.clone() + column));
            for (location, subscripts) in (*location..).zip(parts) {
                let ty = GlslType::vector(ty.numeric, ty.rows);
                slots.extend(self.interface.get(&location).map(|&original| Slot {
                    location,
                    original,
                    ty,
                    name,
                    subscripts,
                }));
            }
        }
        slots
    }

    /// The expression for one component of a location, and the type that it is declared with.
    pub fn scalar(&self, location: u32, component: usize, vertex: &str) -> Result<(String, Numeric)> {
        let slots = self.slots();
        let slot = slots.iter().find(|slot| slot.location == location);
        let slot = slot.with_context(|| format!("the manifest has no output at location {location}"))?;
        let swizzle = if slot.ty.rows > 1 { format!("[{component}]") } else { String::new() };
        Ok((slot.expression(vertex) + &swizzle, slot.ty.numeric))
    }
}
