//! Which values FXC may find to be the same, once it has followed copies and taken vectors apart.

use spvx_ir::{Effects, Flags, Op, Value};

use crate::rewrite::Cursor;

/// The hash of one lane of a value. Two lanes with one hash may be the same number to FXC.
pub(super) type Fingerprint = u32;

/// The bit of a hash that says that FXC may know the number.
pub(super) const CONSTANT: Fingerprint = 1;
/// The bit that every hash has, so that zero can stand for none.
const PRESENT: Fingerprint = 2;

/// A scalar has the same hash in all four.
type Lanes = [Fingerprint; 4];

/// The hashes of each value. While they are being found, a variable has those of what was last stored in it.
///
/// Several passes share one table, since a pass seldom changes anything. One that does has to add a value with each change,
/// which is how the table knows that it is out of date.
#[derive(Default)]
pub(crate) struct Fingerprints(Vec<Lanes>);

impl Fingerprints {
    /// Finds the hashes, unless it has them and no value has been added since.
    pub(super) fn update(&mut self, c: &Cursor<'_>) -> &Self {
        if self.0.len() != c.value_count() {
            self.0.clear();
            self.0.resize(c.value_count(), [0; 4]);
            c.instructions().for_each(|inst| self.record(c, inst));
        }
        self
    }

    pub(super) fn of(&self, c: &Cursor<'_>, value: Value, lane: u32) -> Fingerprint {
        self.known(value).unwrap_or_else(|| unrecorded(c, value))[lane as usize % 4]
    }

    fn known(&self, value: Value) -> Option<Lanes> {
        Some(self.0[value.as_u32() as usize]).filter(|lanes| lanes[0] != 0)
    }

    #[inline(always)]
    fn lanes(&mut self, c: &Cursor<'_>, value: Value) -> Lanes {
        let lanes = &mut self.0[value.as_u32() as usize];
        if lanes[0] == 0 {
            *lanes = unrecorded(c, value);
        }
        *lanes
    }

    fn record(&mut self, c: &Cursor<'_>, inst: Value) {
        let (op, args) = (c.op(inst), c.args(inst));
        let lanes = match op {
            Op::Store if c.is_unplaced(args[0]) => {
                self.0[args[0].as_u32() as usize] = self.lanes(c, args[1]);
                return;
            }
            _ if op.has(Effects::CONTROL | Effects::WRITE) => return,
            Op::Load | Op::Bitcast | Op::Splat => self.lanes(c, args[0]),
            Op::Select | Op::LogicalAnd | Op::LogicalOr | Op::AndThen | Op::OrElse | Op::FMin | Op::FMax
                if let [.., left, right] = *args =>
            {
                let (left, right, own) = (self.lanes(c, left), self.lanes(c, right), self.computed(c, inst));
                std::array::from_fn(|lane| if left[lane] == right[lane] { left[lane] } else { own[lane] })
            }
            Op::CompositeExtract | Op::Swizzle if c.ty(args[0]).is_vector() => {
                let (whole, picked) = (self.lanes(c, args[0]), c.literals(inst));
                std::array::from_fn(|lane| whole[picked.get(lane).map_or(0, |&picked| picked as usize % 4)])
            }
            Op::CompositeConstruct if c.ty(inst).is_vector() => {
                let (mut lanes, mut filled) = ([PRESENT; 4], 0);
                for &part in args {
                    let count = c.ty(part).lanes() as usize;
                    lanes.iter_mut().skip(filled).zip(&self.lanes(c, part)[..count]).for_each(|(to, from)| *to = *from);
                    filled += count;
                }
                lanes
            }
            _ => self.computed(c, inst),
        };
        self.0[inst.as_u32() as usize] = if c.ty(inst).is_scalar() { [lanes[0]; 4] } else { lanes };
    }

    /// The hashes of an operation on its operands, lane by lane.
    #[inline(always)]
    fn computed(&mut self, c: &Cursor<'_>, inst: Value) -> Lanes {
        let seed = c.literals(inst).iter().fold(mix(1, c.op(inst) as u32), |all, &literal| mix(all, literal));
        c.args(inst).iter().fold([seed | CONSTANT; 4], |all, &arg| {
            let own = self.lanes(c, arg);
            std::array::from_fn(|lane| mix(all[lane], own[lane]) | (all[lane] & own[lane] & CONSTANT))
        })
    }
}

/// The hashes of a constant, a parameter, or a variable that nothing has been stored in.
#[inline(never)]
fn unrecorded(c: &Cursor<'_>, value: Value) -> Lanes {
    let of = |lane: u32| match c.lane_bits(value, lane) {
        Some(bits) => mix(mix(2, bits as u32), (bits >> 32) as u32) | CONSTANT,
        None => mix(mix(3, value.as_u32()), lane) | u32::from(c.has(value, Flags::SPECIALIZED)),
    };
    if c.ty(value).is_scalar() { [of(0); 4] } else { [0, 1, 2, 3].map(of) }
}

/// A hash of two words, without the bit `CONSTANT`.
fn mix(first: u32, second: u32) -> Fingerprint {
    let product = (first.wrapping_mul(0x9E37_79B1) ^ second ^ (second >> 15)).wrapping_mul(0x85EB_CA6B);
    (product ^ (product >> 14)) & !CONSTANT | PRESENT
}
