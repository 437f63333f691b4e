//! Makes a constant *table* of each array that only ever holds one constant.
//!
//! ```text
//! before:  uint primes[4];  primes = uint[](2, 3, 5, 7);  a = primes[i];
//! after:   const uint primes[4] = uint[](2, 3, 5, 7);   a = primes[i];
//! ```

use spirv::StorageClass;
use spvx_analysis::tables::{self, Contents};
use spvx_ir::{Attributes, Flags, Global, Op, Result, Traits};

use crate::rewrite::{Cursor, Step};
use crate::target::Capabilities;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.traits.contains(Traits::OWN_ARRAY) || !c.can(Capabilities::ARRAY_VALUES) {
        return Ok(());
    }
    let mut found = tables::find(c, &c.functions);
    // A private variable that is about to be zeroed is not a table: a read before its one assignment has to see zeros.
    let starts_as_zero = |global: &Global| c.target.options.zeroed_variables && global.initializer.is_none();
    found.retain(|&(variable, _)| !c.global(variable).is_some_and(starts_as_zero));
    if found.is_empty() {
        return Ok(());
    }
    let mut shared = rustc_hash::FxHashMap::default();
    for (variable, contents) in found {
        let (ty, name) = (c.pointee(variable), c[variable].name);
        c.origin = c[variable].offset;
        let constant = match contents {
            Contents::Whole(constant) => constant,
            Contents::Elements(elements) => c.constant_composite(ty, &elements),
        };
        let table = if c.op(variable) == Op::Global {
            variable
        } else {
            // glslang copies a constant into a new variable wherever it is indexed. The access chains stay as they
            // are, so the table keeps the storage class of the variables that it replaces.
            let key = (constant, c.text(name).to_owned());
            let table = *shared
                .entry(key)
                .or_insert_with(|| c.new_global(name, StorageClass::Function, ty, Attributes::default()));
            c.declaration(table).class = StorageClass::Private;
            c.replace(variable, table);
            table
        };
        c.declaration(table).initializer = Some(constant);
        c[table].flags |= Flags::TABLE;
    }
    let fills_table = |c: &Cursor<'_>, inst| c.op(inst) == Op::Store && c.has(c.root(c.arg(inst, 0)), Flags::TABLE);
    c.rewrite_all_where(&fills_table, |_, _| Ok(Step::Remove))
}
