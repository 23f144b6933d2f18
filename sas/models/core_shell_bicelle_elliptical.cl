scalar form_volume(const Parameters* p) { return outer_area(p) * outer_length(p); }

scalar radius_effective(int mode, const Parameters* p) { return bicelle_radius_effective(mode, form_volume(p), p); }

Terms axis(real qc, const Parameters* p) { return bicelle_profiles(qc, outer_length(p), p); }
