//! The valid source that a compiler rejects or miscompiles.
//!
//! Each flag names the symptom and the test shader that shows it. A workaround that is a pass of its own has a file in
//! the `workarounds` folder. The others are a rule in the pass that would write the bad form, which asks `avoids`.

use spvx_ir::Op;

use super::flags::flags;

flags! {
    Workarounds: u128 {
        // FXC and DXC
        /// An index out of range, a division by zero or an endless loop is rejected if it shows after inlining and
        /// unrolling (X3504, X4010, X3696). Test: `undefined-but-never-reached.frag`.
        HLSL_FOLDED_UNDEFINED,
        /// `[unroll]` is rejected on a loop whose trips cannot be counted (X3511). Test: `control-hints.frag`.
        HLSL_BINDING_UNROLL,

        // FXC, in every shader model
        /// `continue` inside a switch is rejected. Test: `continue-in-two-switches.comp`.
        FXC_CONTINUE_IN_SWITCH,
        /// Some switches with a loop or a switch inside are an internal error. Test: `continue-in-two-switches.comp`.
        FXC_NESTED_SWITCHES,
        /// A switch with one case is miscompiled, and a case whose top bit is set may be dropped. Test:
        /// `large-case-labels.comp`.
        FXC_ODD_SWITCHES,
        /// A `return` is dropped from a switch, a `do { } while (false)` or an unrolled loop inside a loop. Test:
        /// `return-in-switch-in-loop.frag`.
        FXC_NESTED_RETURNS,
        /// A loop that takes derivatives is unrolled, or rejected if it cannot be (X3511). Test:
        /// `gradients-of-storage.frag`.
        FXC_UNROLLED_DERIVATIVES,
        /// A store by a run-time index into a vector, a matrix or an array in a struct is rejected (X3500). Test:
        /// `dynamic-indexing.comp`.
        FXC_DYNAMIC_STORES,
        /// A load by a run-time index from a vector or a matrix masks the other parts wrongly, and one from an
        /// array of inputs is rejected (X4576). Test: `dynamic-indexing.comp`.
        FXC_DYNAMIC_LOADS,
        /// An array of attributes that are narrower than a register cannot be indexed (X8000). Test:
        /// `attribute-arrays.vert`.
        FXC_NARROW_ATTRIBUTES,
        /// Comparisons are rewritten into ones that differ for NaN or for equal operands. Test:
        /// `nested-boolean-selects.comp`.
        FXC_COMPARISONS,
        /// A comparison of a value with itself makes the condition around it constant, or crashes FXC. Test:
        /// `pass-self-comparisons.frag`.
        FXC_SELF_COMPARISONS,
        /// A constant -0 becomes +0. Test: `negative-zero-preserved.comp`.
        FXC_NEGATIVE_ZERO,
        /// `?:` is no constant expression in the length of an array. Test: `specialized-expressions.comp`.
        FXC_SELECT_IN_LENGTH,
        /// An index or a divisor is rejected if its range at run time holds no valid value (X3504, X4010). Test:
        /// `undefined-by-range.comp`.
        FXC_BOUNDED_UNDEFINED,
        /// A read of workgroup memory is rejected if no plain store can have written that part (X4000, X4575). Test:
        /// `workgroup-memory-partly-written.comp`.
        FXC_UNWRITTEN_SHARED_MEMORY,
        /// A derivative that depends on an unordered-access view is rejected (X3662). Test:
        /// `gradients-of-storage.frag`.
        FXC_STORAGE_GRADIENTS,
        /// `[branch]` is rejected around a derivative, and `[flatten]` around a side effect. Test: `control-hints.frag`.
        FXC_BINDING_HINTS,
        /// `frac` of a range that ends on a whole number is taken never to be 0. Test: `pass-fractions.frag`.
        FXC_FRACTION_RANGE,
        /// A `discard` in a loop is rejected after a call of a function with a result (X3507, "invalid access of unbound
        /// variable"), and so is one in a switch. Test: `fxc-discards-after-call-in-loop.frag`.
        FXC_NESTED_DISCARDS,

        // FXC, from shader model 4
        /// Constant integer expressions do not wrap. Test: `fxc-folds-constant-vectors.comp`.
        FXC_FOLDING,
        /// A load from a byte-address buffer moves down past a store to it. Test: `load-before-store.comp`.
        FXC_LOAD_ORDER,
        /// A store that overwrites part of another makes others vanish. Test: `fxc-drops-stores-after-overwrite.comp`.
        FXC_OVERWRITES,
        /// Stores to neighbouring words vanish if they are out of order. Test: `fxc-drops-stores-out-of-order.comp`.
        FXC_STORE_RUNS,
        /// A run-time shift of a field of bits brings in the bits above it. Test: `fxc-shifts-bit-field.comp`.
        FXC_SHIFTED_FIELDS,
        /// A store before the first exit of a loop vanishes. Test: `fxc-drops-array-store-before-break.comp`.
        FXC_STORE_BEFORE_EXIT,
        /// Stores vanish around a `break`, a `continue` or a `return`. Test: `fxc-drops-stores-around-jumps.comp`.
        FXC_STORES_AROUND_JUMPS,
        /// A barrier under or after a varying condition is rejected (X3663, X4026). Test: `barriers-in-varying-flow.comp`.
        FXC_VARYING_BARRIERS,
        /// Two barriers in a row are both dropped, although one is needed. Test: `fxc-drops-barriers-in-a-row.comp`.
        FXC_DROPPED_BARRIERS,
        /// The wait of a barrier is dropped if a separate fence orders the memory. Test:
        /// `fxc-drops-wait-after-fence.comp`.
        FXC_DROPPED_WAITS,
        /// A varying value that all invocations store to one address is rejected (X3694, X3695). Test:
        /// `stores-to-one-address.comp`.
        FXC_COMMON_STORES,
        /// A normalised texel is rejected in some expressions (X3085). Test: `normalized-image-load-in-expression.comp`.
        FXC_NORMALIZED_TEXELS,
        /// An array that an `if` assigns as a whole is lost, or rejected (X4000, X8000). Test: `pass-array-copies.frag`.
        FXC_ARRAY_COPIES,
        /// An `if` in a loop is an internal error if the first trip skips all its writes. Test:
        /// `fxc-flattens-guarded-write.comp`.
        FXC_GUARDED_WRITES,
        /// A loop inside two others is dropped if it does not run in their first trip. Test: `pass-deep-loops.frag`.
        FXC_DEEP_LOOPS,
        /// The `swapc` of a flattened `if` mixes up its lanes. Test: `fxc-mixes-up-mirrored-copies.comp`.
        FXC_MIRRORED_COPIES,
        /// A selection that compares the bits of a float and also gives them is an internal error. Test:
        /// `pass-selected-bits.comp`.
        FXC_SELECTED_BITS,
        /// A jump on a test of an array whose elements are all equal is an internal error, if the other arm stores to an
        /// array. Test: `pass-certain-jumps.frag`.
        FXC_CERTAIN_JUMPS,
        /// Stores are lost where a `break` stands under `if (true)`. Test: `pass-true-conditions.comp`.
        FXC_TRUE_CONDITIONS,
        /// A variable that a loop either keeps or clears is taken never to be zero. Test: `pass-lost-zeros.comp`.
        FXC_LOST_ZEROS,
        /// `-a < -b` becomes `a < b` for integers. Test: `pass-negated-sides.comp`.
        FXC_NEGATED_SIDES,
        /// `(x & 9) / 4` becomes 2, and `(x & ((1 << n) - 1)) >> 2` keeps `n` bits. Test: `pass-shifted-masks.comp`.
        FXC_SHIFTED_MASKS,
        /// An element that a loop copies before its first exit comes from the first trip. Test:
        /// `pass-found-elements.comp`.
        FXC_FOUND_ELEMENTS,

        // FXC, in shader model 3
        /// `break`, `continue` and early `return` are miscompiled in many shapes. Test:
        /// `fxc-counted-loop-with-break.frag`.
        FXC_MODEL3_JUMPS,
        /// A boolean that a loop assigns is rejected (X3548). Test: `pass-booleans.frag`.
        FXC_LOOP_BOOLEANS,
        /// Without optimisation, a dot product of two lanes may overwrite a live register. Test:
        /// `pairs-after-loop.frag`.
        FXC_PAIRS,
        /// `floor` of a sum is not whole. Test: `float-to-int-held-in-floats.frag`.
        FXC_FLOOR,
        /// No value is taken to be NaN. Test: `nan-test-without-builtin.frag`.
        FXC_NO_NAN,
        /// An `if` on a negation takes the wrong arm if another has the same test. Test: `pass-conditions.frag`.
        FXC_NEGATED_CONDITIONS,
        /// `min(frac(x), 1)` is rejected (X5912). Test: `pass-fractions.frag`.
        FXC_SATURATED_FRACTION,
        /// A loop that may give a variable a negated or an absolute sum crashes FXC. Test: `pass-signed-sums.frag`.
        FXC_SIGNED_SUMS,

        // DXC
        /// The least integer, shifted right, is divided by as an unsigned number. Test:
        /// `divide-by-shifted-minimum.comp`.
        DXC_SHIFTED_DIVISORS,
        /// `!=` is false for NaN in SPIR-V output, and true in DXIL. Test: `nan-comparisons.comp`.
        DXC_ORDERED_NOT_EQUAL,
        /// A run-time index into a transposed matrix of a constant buffer fails, unless the matrix is square. Test:
        /// `matrix-majorness.comp`.
        DXC_TRANSPOSED_INDEX,
        /// A geometry shader that never emits its position is rejected. Test: `second-stream-only.geom`.
        DXC_UNEMITTED_POSITION,
        /// Interpolations of different inputs are merged, and then rejected. Test: `interpolate-in-two-branches.frag`.
        DXC_MERGED_INTERPOLATIONS,
        /// A non-uniform index into an array of constant buffers crashes the compiler if it folds to a constant. Test:
        /// `array-after-unbounded.frag`.
        DXC_FOLDED_NON_UNIFORM,

        // Mesa
        /// `continue` inside two switches is miscompiled. Test: `continue-in-two-switches.comp`.
        MESA_CONTINUE_IN_SWITCHES,
        /// `!(a >= b)` becomes `a < b`, and `a < b || a > b` becomes `a != b`. Test: `nan-comparisons.comp`.
        MESA_COMPARISONS,
        /// In OpenGL, a load moves past a store through another block of the same buffer. Test: `loads-are-snapshots.comp`.
        MESA_ALIASED_LOADS,
        /// In OpenGL, a load moves past `barrier()`. Test: `mesa-moves-load-past-barrier.comp`.
        MESA_SUNK_LOADS,
        /// In OpenGL, a copy of a copy of an array is taken from the first array. Test: `pass-stale-copies.comp`.
        MESA_STALE_COPIES,
        /// In OpenGL, `if (a || i > 13) .. else break` may end the loop whatever `a` is. Test: `pass-late-breaks.frag`.
        MESA_LATE_BREAKS,
        /// In OpenGL, a product that is a factor of `umulExtended` does not wrap. Test: `pass-wide-products.comp`.
        MESA_WIDE_PRODUCTS,
        /// In ES, a constant that is shifted gets the precision of the count. Test:
        /// `constant-shifted-by-relaxed-count.frag`.
        MESA_SHIFT_PRECISION,
        /// In ES, a bit field whose base is made of constants is `mediump`. Test: `constant-bit-field-base.comp`.
        MESA_BIT_FIELD_PRECISION,
        /// An array with no length takes no `offset`. Test: `pointer-phis.comp`.
        MESA_RUNTIME_ARRAY_OFFSET,
    }
}

impl Workarounds {
    /// Whether the compiler may get a constant expression with this operation wrong.
    pub fn misfolds(self, op: Op) -> bool {
        use Op::*;
        self.contains(Self::FXC_FOLDING)
            && matches!(op, IAdd | ISub | IMul | SNegate | SDiv | UDiv | SRem | SMod | UMod | Round | RoundEven)
    }
}
