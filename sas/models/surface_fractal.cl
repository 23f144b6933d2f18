real intensity(real q, const Parameters* p) {
    const scalar exponent = 6 - p->fractal_dim_surf;
    const real block = sphere_shape(q * p->radius);
    const real surface = -tgamma(exponent) * cluster_transform(q, exponent, p->cutoff_length);
    return surface < 0 ? (real)0 : square(block) * surface;
}
