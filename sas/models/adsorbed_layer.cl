real intensity(real q, const Parameters* p) {
    const scalar area_per_volume = 3 * p->volfraction / p->radius;
    const scalar dry_thickness = 10 * p->adsorbed_amount / p->density_shell;  // 1 mg/m^2 at 1 g/cm^3 is 10 Ang
    const real profile =
        (p->sld_shell - p->sld_solvent) * dry_thickness * exponential(-0.5 * square(q * p->second_moment));
    return area_per_volume * sheet_intensity(q, profile);
}
