//! Image types, and one shape for the operands of every instruction that samples, fetches, reads or writes.

use smallvec::SmallVec;

use crate::{Module, Value};

/// The operands of an image instruction. They are stored as its arguments, with one literal that says which are there.
#[derive(Clone, Copy, Debug)]
pub struct ImageAccess {
    pub image: Value,
    pub coordinate: Value,
    pub texel: Option<Value>,
    pub reference: Option<Value>,
    pub component: Option<Value>,
    pub bias: Option<Value>,
    pub level: Option<Value>,
    pub gradient_x: Option<Value>,
    pub gradient_y: Option<Value>,
    pub offset: Option<Value>,
    /// A constant array of one offset for each gathered texel.
    pub offsets: Option<Value>,
    pub sample: Option<Value>,
    pub min_level: Option<Value>,
    pub projective: bool,
    /// The result is a struct of a residency code and the texel.
    pub sparse: bool,
}

const PROJECTIVE: u32 = 1 << 31;
const SPARSE: u32 = 1 << 30;

impl ImageAccess {
    pub fn new(image: Value, coordinate: Value) -> Self {
        Self {
            image,
            coordinate,
            texel: None,
            reference: None,
            component: None,
            bias: None,
            level: None,
            gradient_x: None,
            gradient_y: None,
            offset: None,
            offsets: None,
            sample: None,
            min_level: None,
            projective: false,
            sparse: false,
        }
    }

    fn optional(&mut self) -> [&mut Option<Value>; 11] {
        [
            &mut self.texel,
            &mut self.reference,
            &mut self.component,
            &mut self.bias,
            &mut self.level,
            &mut self.gradient_x,
            &mut self.gradient_y,
            &mut self.offset,
            &mut self.offsets,
            &mut self.sample,
            &mut self.min_level,
        ]
    }

    /// The operands of `inst`, for which [`crate::Op::is_image_access`] holds.
    pub fn of(module: &Module, inst: Value) -> Self {
        let (args, present) = (module.args(inst), module.literal(inst, 0));
        let mut access = Self::new(args[0], args[1]);
        let mut rest = args[2..].iter().copied();
        for (bit, operand) in access.optional().into_iter().enumerate() {
            if present & 1 << bit != 0 {
                *operand = rest.next();
            }
        }
        access.projective = present & PROJECTIVE != 0;
        access.sparse = present & SPARSE != 0;
        access
    }

    /// The arguments and the literal of an instruction with these operands.
    pub fn encode(mut self) -> (SmallVec<[Value; 8]>, u32) {
        let mut args = SmallVec::from_slice(&[self.image, self.coordinate]);
        let mut present = if self.projective { PROJECTIVE } else { 0 } | if self.sparse { SPARSE } else { 0 };
        for (bit, operand) in self.optional().into_iter().enumerate() {
            if let Some(value) = *operand {
                args.push(value);
                present |= 1 << bit;
            }
        }
        (args, present)
    }
}
