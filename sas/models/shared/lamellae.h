// Flat sheets of unlimited width, facing every way.

// Intensity for unit area, from the transform of the contrast across the sheet.
static inline real sheet_intensity(real q, real profile) { return 2e-4 * PI * square(profile / q); }

// The transform across two layers of tails between two layers of heads.
static inline real bilayer_profile(real q, scalar tail, real tail_contrast, scalar head, real head_contrast) {
    return tail_contrast * segment_transform(q, 2 * tail) +
           head_contrast * segment_transform(q, head) * 2 * cosine(q * (tail + 0.5 * head));
}
