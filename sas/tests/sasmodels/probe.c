// Gives the value of one helper for each `choice`, and on the detector the results of the older orientation macros.

constant double coefficients[3] = {2, -3, 5};

static double vectors(void) {
    double a[3], b[3], c[3];
    SET_VEC(a, 1, 2, 2);
    SET_VEC(b, 0, 0, 4);
    SCALE_VEC(a, 2);
    ADD_VEC(c, a, b);
    ORTH_VEC(a, c, b);
    return 100 * MAG_VEC(a) + SCALAR_VEC(c, b);
}

static double Iq(double x, double choice) {
    const double values[] = {
        FLOAT_SIZE + sizeof(x) / 10.0,
        sas_J0(x),
        sas_J1(x),
        sas_JN(3, x),
        sas_Si(x),
        sas_erf(x),
        sas_erfc(x),
        sas_gamma(-x),
        sas_gammaln(x),
        sas_gammainc(2, x),
        sas_gammaincc(2, x),
        polevl(x, coefficients, 2),
        p1evl(x, coefficients, 3),
        pown(x, 3) + powr(4, x) * pow(-2, -3) * -(int)pow(2, 3) + clip(x, 0, 1) + fmax(x, 2) + sqrt(4),
        M_PI_180 * M_4PI_3 * M_E * M_SQRT1_2 * asin(sin(M_PI_2)) * cos(0),
        vectors(),
        sphere_volume(x),
        sphere_form(x, 2, 5, 1),
        core_shell_fq(x, 1, 1, 3, 2, 1),
        fractal_sq(x, 0.5, 2, 3),
        fractal_sq(0, 0.5, 1, 3),
        Sk_WR(x / 100, 1000, 100),
    };
    return values[(int)choice];
}

static double Iqxy(double qx, double qy, double choice, double theta, double phi, double psi) {
    double q, parts[5];
    ORIENT_SYMMETRIC(qx, qy, theta, phi, q, parts[0], parts[1]);
    ORIENT_ASYMMETRIC(qx, qy, theta, phi, psi, q, parts[2], parts[3], parts[4]);
    return q * parts[(int)choice];
}
