scalar form_volume(const Parameters* p) { return ball_volume(p->radius + p->thickness); }

Terms block(real q, const Parameters* p) {
    const scalar outer = p->radius + p->thickness;
    const scalar core_share = outer > 0 ? cube(p->radius / outer) : 0;
    const real contrast = (p->sld_core - p->sld_shell) * core_share * sphere_shape(q * p->radius) +
                          (p->sld_shell - p->sld_solvent) * sphere_shape(q * outer);
    return block_terms(contrast, outer, p->fractal_dim, p->volfraction);
}

Terms aggregate(real q, const Parameters* p) { return aggregate_terms(q, p->fractal_dim, p->cor_length); }
