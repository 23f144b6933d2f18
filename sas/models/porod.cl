real intensity(real q, const Parameters* p) { return 1 / square(square(q)); }
