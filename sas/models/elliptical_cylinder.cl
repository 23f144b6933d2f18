static inline scalar radius_major(const Parameters* p) { return p->radius_minor * p->axis_ratio; }

scalar form_volume(const Parameters* p) { return PI * p->radius_minor * radius_major(p) * p->length; }

scalar radius_effective(int mode, const Parameters* p) {
    const scalar equal_area = p->radius_minor * sqrt(p->axis_ratio);
    const scalar half_length = 0.5 * p->length;
    switch (mode) {
        case 1:
            return excluded_volume_radius(equal_area, p->length);
        case 2:
            return equal_volume_radius(form_volume(p));
        case 3:
            return 0.5 * (p->radius_minor + radius_major(p));
        case 4:
            return p->radius_minor;
        case 5:
            return radius_major(p);
        case 6:
            return equal_area;
        case 7:
            return half_length;
        case 8:
            return fmin(p->radius_minor, half_length);
        case 9:
            return fmax(radius_major(p), half_length);
        default:
            return hypot(radius_major(p), half_length);
    }
}

real cross_section(real qa, real qb, const Parameters* p) {
    return ellipse_transform(qa, qb, p->radius_minor, radius_major(p));
}

real axis(real qc, const Parameters* p) { return segment_transform(qc, p->length); }
