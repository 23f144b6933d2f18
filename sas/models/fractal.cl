scalar form_volume(const Parameters* p) { return ball_volume(p->radius); }

Terms block(real q, const Parameters* p) {
    const real contrast = (p->sld_block - p->sld_solvent) * sphere_shape(q * p->radius);
    return block_terms(contrast, p->radius, p->fractal_dim, p->volfraction);
}

Terms aggregate(real q, const Parameters* p) { return aggregate_terms(q, p->fractal_dim, p->cor_length); }
