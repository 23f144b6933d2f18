scalar form_volume(const Parameters* p) { return cylinder_volume(p->radius + p->thickness, p->length); }

scalar shell_volume(const Parameters* p) { return PI * p->thickness * (2 * p->radius + p->thickness) * p->length; }

scalar radius_effective(int mode, const Parameters* p) {
    return cylinder_radius_effective(mode, p->radius + p->thickness, p->length);
}

real cross_section(real qab, const Parameters* p) {
    if (p->thickness >= 2e-3 * p->radius) {
        return disc_transform(qab, p->radius + p->thickness) - disc_transform(qab, p->radius);
    }
    // The two discs of so thin a wall would cancel, so sum its circles.
    real circles = 0;
    for (Quadrature node = quadrature(0, p->thickness, largest_lane(qab) * p->thickness); next_node(&node);) {
        const scalar radius = p->radius + node.x;
        circles += node.weight * radius * bessel_j0(qab * radius);
    }
    return 2 * PI * circles;
}

real axis(real qc, const Parameters* p) { return segment_transform(qc, p->length); }
