// A cylinder, as a sasmodels user would write it.

static double form_volume(double radius, double length) { return M_PI * pow(radius, 2) * length; }

static double radius_effective(int mode, double radius, double length) { return mode == 1 ? radius : length / 2; }

static double profile(double across, double along, double contrast, double radius, double length) {
    return 1e-2 * contrast * form_volume(radius, length) * sas_2J1x_x(across * radius) * sas_sinx_x(along * length / 2);
}

static void Fq(double q, double* F1, double* F2, double sld, double sld_solvent, double radius, double length) {
    constant double *weights, *nodes;
    const int count = gauss_weights(q * (length + 2 * radius), 1, &weights, &nodes);
    *F1 = *F2 = 0;
    for (int k = 0; k < count; ++k) {
        const double f = profile(q * sqrt(1 - square(nodes[k])), q * nodes[k], sld - sld_solvent, radius, length);
        *F1 += weights[k] / 2 * f;
        *F2 += weights[k] / 2 * f * f;
    }
}

static double Iqac(double qab, double qc, double sld, double sld_solvent, double radius, double length) {
    return square(profile(qab, qc, sld - sld_solvent, radius, length));
}
