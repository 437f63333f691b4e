//! The approximations that a caller may accept.

use super::choices::choices;

choices! {
    /// A way in which source may give other results than its module. spvx refuses to write such source unless the
    /// approximation is [allowed](super::Options::with_allowed). Its name is also the [code](crate::Diagnostic::code) of that
    /// refusal, and of the note that the translation gets when it is allowed.
    ///
    /// ```
    /// # let bytes = std::fs::read("samples/textured.frag.spv")?;
    /// let options = spvx::Options::new("hlsl30".parse()?).with_allowed(spvx::Approximation::FlatInterpolated);
    /// # spvx::translate(&bytes, &options)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    Approximation "approximation" {
        /// stands for every one, also those that later releases add.
        All "all",
        /// leaves rounding, subnormals, signed zeros, infinities and NaN to the compiler.
        FloatControls "float-controls",
        /// lets a fused multiply-add round twice.
        UnfusedFma "unfused-fma",
        /// lets the compiler fuse or reorder an operation that forbids it.
        PreciseDropped "precise-dropped",
        /// declares a varying without `invariant`.
        InvariantDropped "invariant-dropped",
        /// tests for NaN where the compiler assumes that there is none.
        NanTest "nan-test",
        /// writes an infinity or a NaN where the target need not have one.
        NonFinite "non-finite",
        /// computes with signed integers that may be larger than the target holds exactly.
        IntegerRange "integer-range",
        /// does so with unsigned integers, which the target holds in signed ones.
        UnsignedAsSigned "unsigned-as-signed",
        /// stops a loop after as many trips as the target can count.
        LoopBound "loop-bound",
        /// interpolates a flat varying.
        FlatInterpolated "flat-interpolated",
        /// draws each point as one pixel.
        PointSize "point-size",
        /// takes the coordinate within a point for its centre.
        PointCoord "point-coord",
        /// guesses the tessellator's domain, spacing or winding.
        TessellationAssumed "tessellation-assumed",
        /// guesses the number of control points.
        PatchSizeAssumed "patch-size-assumed",
        /// takes a payload of four bytes.
        PayloadAssumed "payload-assumed",
        /// guesses how a sampler addresses an integer texture.
        IntegerSampling "integer-sampling",
        /// takes a storage image with no format to hold floats that are not normalised.
        ImageFormat "image-format",
        /// reads the sample mask as it is before the depth and stencil tests.
        PostDepthCoverage "post-depth-coverage",
        /// compares with the first level of a depth image, or with no bias.
        ComparisonLevel "comparison-level",
        /// writes an integer colour as floats.
        IntegerOutput "integer-output",
        /// captures no output by transform feedback.
        CaptureDropped "capture-dropped",
        /// gives an array of resources the slots that are left, so that its further elements cannot be reached.
        ArrayLength "array-length",
        /// counts a sampling offset in the texels of the first level.
        OffsetLevel "offset-level",
        /// filters each face of a cube array by itself.
        CubeSeams "cube-seams",
        /// takes a plain derivative for a fine one.
        CoarseDerivatives "coarse-derivatives",
        /// clips by no distance, or only after the early tests.
        ClipDropped "clip-dropped",
        /// gives resources of different sets one binding on OpenGL, as SPIRV-Cross does.
        SharedBinding "shared-binding",
    }
}
