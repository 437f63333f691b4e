//! Gives a port to each subpass input that an option reads from elsewhere. The `resources` phase has already replaced
//! the input with a plain variable.
//!
//! ```text
//! before:  subpassInput last;   o = subpassLoad(last) * 0.5;
//! after:   inout vec4 o;  vec4 last;   last = o;  o = last * 0.5;
//! ```

use spirv::StorageClass;
use spvx_ir::{Attributes, Name, Qualifiers, Result};

use crate::rewrite::Cursor;
use crate::target::Attachment;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    for (index, variable) in std::mem::take(&mut c.interface.attachments) {
        let Some(&Attachment::Framebuffer { location }) = c.target.options.attachment(index) else {
            c.interface.ports.push(variable);
            continue;
        };
        c.origin = c[variable].offset;
        c.interface.variables.push(variable);
        let attributes =
            Attributes { location: Some(location), qualifiers: Qualifiers::FETCHED, ..Attributes::default() };
        let mut ports = c.interface.ports.iter().filter_map(|&port| c.global(port));
        let output = ports
            .find(|port| (port.class, port.attributes.location) == (StorageClass::Output, Some(location)))
            .map(|port| port.value);
        let output =
            output.unwrap_or_else(|| c.new_port(Name::NONE, StorageClass::Output, c.pointee(variable), attributes));
        if c.pointee(output).columns() != 1 {
            return Err(c.unsupported("the framebuffer can be fetched only through an output that is not an array"));
        }
        c.declaration(output).attributes.qualifiers |= Qualifiers::FETCHED;
        let input = c.new_port(Name::NONE, StorageClass::Input, c.pointee(output), attributes);
        c.prologue(|c| {
            let colour = c.load(input);
            let texel = c.conform_texel(colour, c.pointee(variable));
            c.store(variable, texel);
            Ok(())
        })?;
    }
    Ok(())
}
