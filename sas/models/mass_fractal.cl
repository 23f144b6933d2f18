real intensity(real q, const Parameters* p) {
    const real block = sphere_shape(q * p->radius);
    return square(block) * tgamma(p->fractal_dim_mass) * cluster_transform(q, p->fractal_dim_mass, p->cutoff_length);
}
