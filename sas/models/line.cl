real intensity(real qx, real qy, const Parameters* p) {
    const real along_x = p->intercept + p->slope * qx;
    return SAS_VIEWED ? along_x * (p->intercept + p->slope * qy) : along_x;
}
