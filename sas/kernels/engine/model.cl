// Sums one model over sizes, directions and spin channels, for every point and parameter set.
//
// A task is one work-group's job: a share of the points of one set, or that set's means that do not depend on q.
// The workers of a point are its threads in each of its portions; they take the pairs of outer grid point and ring in
// turn. Everything is added in a fixed order, so the same input gives the same bits.

typedef struct {
    uint index, count;
} SasWorker;

// Each factor is evaluated in the outermost loop that fixes its components of q.
SAS_INLINE SasSums sas_sum_grid(const SasGrid* grid, const SasDirections* directions, real q, SasWorker worker,
                                SasMoments contrasts, Parameters* p, const Setup* setup) {
    SasSums total = sas_no_sums();
    uint ring_index = worker.index % directions->ring_count;
    for (uint outer = worker.index / directions->ring_count; outer < grid->outer_count;) {
        const scalar weight = sas_visit(grid, outer, p);
        if (weight == 0) {
            ring_index += (directions->ring_count - ring_index + worker.count - 1) / worker.count * worker.count;
        } else {
            SasVector anywhere;
            anywhere.q = q;
            SasMoments of_point = contrasts;
            SAS_POINT_FACTORS(&of_point, grid, anywhere, p, setup);
            SasSums over_rings = sas_no_sums();
            for (; ring_index < directions->ring_count; ring_index += worker.count) {
                SasRing ring = sas_make_ring(directions, ring_index);
                SasMoments of_ring = of_point;
                SAS_RING_FACTORS(&of_ring, grid, ring.q, p, setup);
                SasSums over_nodes = sas_no_sums();
                for (uint node = 0; node < ring.node_count; ++node) {
                    const scalar node_weight = sas_next_node(directions, &ring, node);
                    SasMoments of_node = of_ring;
                    SAS_NODE_FACTORS(&of_node, grid, ring.q, p, setup);
                    sas_add(&over_nodes, node_weight, sas_sum_terms(of_node));
                }
                sas_add(&over_rings, ring.weight, over_nodes);
            }
            sas_add(&total, weight, over_rings);
        }
        outer += ring_index / directions->ring_count;
        ring_index %= directions->ring_count;
    }
    return total;
}

// The value of each sld that one spin channel sees. At q = 0 the whole moment counts as transverse.
SAS_INLINE void sas_find_slds(real* slds, SasInput record, SasInput channel, SasPoint point) {
#pragma unroll
    for (int sld = 0; sld < SAS_SLD_COUNT; ++sld) {
        const scalar nuclear = record[SAS_RECORD_LENGTH + sas_sld_slot(sld)];
#if SAS_MAGNETIC
        const real inverse = 1 / (point.q + SCALAR_TINY);
        const real x = point.x * inverse;
        const real y = point.y * inverse;
        SasInput axis = channel + SAS_CHANNEL_AXIS;
        SasInput moment = sas_view_record(record) + SAS_VIEW_LENGTH + 3 * sld;
        const scalar uniform =
            channel[SAS_CHANNEL_NUCLEAR] * nuclear + axis[0] * moment[0] + axis[1] * moment[1] + axis[2] * moment[2];
        slds[sld] =
            uniform - ((scalar)axis[0] * x + (scalar)axis[1] * y) * ((scalar)moment[0] * x + (scalar)moment[1] * y);
#else
        slds[sld] = nuclear;
#endif
    }
}

// Where the table gives the contrasts, the spin channels are one more independent factor, and share one sum of shapes.
SAS_INLINE SasSums sas_sum_point(SasPoint point, SasInput record, SasTables tables, SasInput polar_rules,
                                 SasWorker worker, Parameters* p, const Setup* setup) {
    SasGrid grid;
    sas_make_grid(&grid, tables, record, true, SAS_SIZE_LADDER, point.largest);
    const SasDirections directions = sas_make_directions(point, record, tables, polar_rules);
    SasInput view = sas_view_record(record);
    SasMoments contrasts = sas_moments(SAS_HAS_CONTRASTS ? 0 : 1);
    SasSums total = sas_no_sums();
    for (int index = 0; index < (SAS_MAGNETIC ? (int)view[SAS_VIEW_CHANNEL_COUNT] : 1); ++index) {
        SasInput channel = view + SAS_VIEW_CHANNELS + index * SAS_CHANNEL_LENGTH;
        const scalar weight = SAS_MAGNETIC ? channel[SAS_CHANNEL_WEIGHT] : 1;
        real slds[SAS_SLD_COUNT + 1];
        sas_find_slds(slds, record, channel, point);
#if SAS_HAS_CONTRASTS
        sas_include(&contrasts, sas_contrasts(slds, p), weight, SAS_MAGNETIC ? channel[SAS_CHANNEL_SHARE] : 1);
#else
        sas_set_slds(p, slds);
        sas_add(&total, weight, sas_sum_grid(&grid, &directions, point.q, worker, contrasts, p, setup));
#endif
    }
#if SAS_HAS_CONTRASTS
    total = sas_sum_grid(&grid, &directions, point.q, worker, contrasts, p, setup);
#endif
    if (SAS_MAGNETIC) total.intensity *= (scalar)view[SAS_VIEW_TRANSMISSION];
    return total;
}

// A volume is as smooth as the amplitude at q = 0, but an effective radius may have kinks, so it takes whole lists.
SAS_INLINE void sas_sum_means(scalar* means, SasInput record, SasTables tables, SasWorker worker, Parameters* p) {
    const int mode = (int)record[SAS_RECORD_RADIUS_MODE];
    SasGrid grid;
    sas_make_grid(&grid, tables, record, false, mode > 0 ? SAS_SIZE_WHOLE : SAS_SIZE_LADDER, 0);
    for (uint index = worker.index; index < grid.outer_count; index += worker.count) {
        const scalar weight = sas_visit(&grid, index, p);
        if (weight == 0) continue;
        means[SAS_MEAN_WEIGHT] += weight;
        means[SAS_MEAN_FORM_VOLUME] += weight * SAS_FORM_VOLUME(p);
        means[SAS_MEAN_SHELL_VOLUME] += weight * SAS_SHELL_VOLUME(p);
        if (mode > 0) means[SAS_MEAN_RADIUS] += weight * SAS_RADIUS_EFFECTIVE(mode, p);
    }
}

// Replaces two values by their sums over each run of `threads` work-items, in the first work-item of the run.
SAS_INLINE void sas_reduce(scalar* first, scalar* second, uint threads, local scalar* scratch) {
#if SAS_GROUP_SIZE > 1
    local scalar* mine = scratch + get_local_id(0);
    for (uint reach = threads / 2; reach > 0; reach /= 2) {
        const uint place = get_local_id(0) & (threads - 1);
        // Each round writes where the round before did not read, so one barrier is enough.
        if (place >= reach && place < 2 * reach) {
            mine[0] = *first;
            mine[SAS_GROUP_SIZE] = *second;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (place < reach) {
            *first += mine[reach];
            *second += mine[SAS_GROUP_SIZE + reach];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// The S of P@S takes its radius and volume fraction from the means of P, whose stage comes just before.
SAS_INLINE int sas_inherit_from_particles(SasLayout stage, uint set, SasInput row, SasInput sums, Parameters* p) {
#if SAS_STRUCTURE_FACTOR
    if (stage[SAS_STAGE_IS_STRUCTURE]) {
        SasLayout particles = stage - SAS_STAGE_LENGTH;
        SasInput means = sums + sas_sums_start(particles, set);
        const scalar weight = sas_total(means, particles, SAS_MEAN_WEIGHT);
        const scalar shell = sas_total(means, particles, SAS_MEAN_SHELL_VOLUME);
        if (weight == 0) return SAS_NO_VALID_POINT;
        if (shell != 0) p->volfraction *= sas_total(means, particles, SAS_MEAN_FORM_VOLUME) / shell;
        if (row[particles[SAS_STAGE_RECORD] + SAS_RECORD_RADIUS_MODE] > 0) {
            p->radius_effective = sas_total(means, particles, SAS_MEAN_RADIUS) / weight;
        }
        if (p->volfraction >= 1) return SAS_OVERFULL;
    }
#endif
    return 0;
}

// `points` holds |q| and then, for a pattern, qx and qy.
kernel void sas_model(uint stage_index, uint first_task, global const uint* layout, global const SAS_STORAGE* plan,
                      global const SAS_STORAGE* points, global const SAS_STORAGE* polar_rules,
                      local SAS_STORAGE* staged, local SAS_SCALAR* scratch, global SAS_STORAGE* sums) {
    SasLayout stage = layout + SAS_HEADER_LENGTH + stage_index * SAS_STAGE_LENGTH;
    const uint groups = stage[SAS_STAGE_GROUPS];
    const uint portions = stage[SAS_STAGE_PORTIONS];
    const uint task = first_task + get_group_id(0);
    const uint group = task % (groups + 1);
    const uint portion = task / (groups + 1) % portions;
    const uint set = task / (groups + 1) / portions;
    const uint item = SAS_GROUP_SIZE > 1 ? get_local_id(0) : 0;

    const SasTables tables = {plan + stage[SAS_STAGE_TABLES], staged, stage[SAS_STAGE_STAGED]};
#if SAS_GROUP_SIZE > 1
    for (uint index = item; index < tables.staged_length; index += SAS_GROUP_SIZE) staged[index] = tables.all[index];
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

    SasInput row = plan + set * layout[SAS_SET_LENGTH];
    SasInput record = row + stage[SAS_STAGE_RECORD];
    global SAS_STORAGE* out = sums + sas_sums_start(stage, set) + (size_t)portion * stage[SAS_STAGE_SUMS_LENGTH];
    Parameters p;
    sas_load_parameters(&p, record + SAS_RECORD_LENGTH);
    Setup setup;
    int failure = sas_inherit_from_particles(stage, set, row, sums, &p);
    if (failure == 0) failure = SAS_SET_UP(&setup, &p);

    if (group == 0) {
        const uint threads = SAS_SIZE_COUNT > 0 ? SAS_GROUP_SIZE : 1;
        const SasWorker worker = {portion * threads + item % threads, portions * threads};
        scalar means[SAS_MEAN_FAILURE] = {0, 0, 0, 0};
        sas_sum_means(means, record, tables, worker, &p);
        sas_reduce(&means[0], &means[1], threads, scratch);
        sas_reduce(&means[2], &means[3], threads, scratch);
        if (item == 0) {
            for (int field = 0; field < SAS_MEAN_FAILURE; ++field) out[field] = (SAS_STORAGE)means[field];
            out[SAS_MEAN_FAILURE] = (SAS_STORAGE)failure;
        }
        return;
    }

    const uint count = layout[SAS_POINTS];
    const uint threads = SAS_GROUP_SIZE > 1 ? stage[SAS_STAGE_THREADS] : 1;
    const uint block = SAS_LANES * SAS_GROUP_SIZE / threads;
    const SasWorker worker = {portion * threads + item % threads, portions * threads};
    const uint shuffled = (uint)((ulong)group * stage[SAS_STAGE_SHUFFLE] % groups);
    const uint run = (count + groups * block - 1) / (groups * block) * block;
    const uint end = min(count, (shuffled + 1) * run);
    for (uint first = shuffled * run; first < end; first += block) {
        const uint index = first + item / threads;
        SasSums total = sas_no_sums();
        if (index < count && failure == 0) {
            SasPoint point;
            point.q = sas_load(points + index);
            point.x = SAS_PATTERN ? sas_load(points + count + index) : point.q;
            point.y = SAS_PATTERN ? sas_load(points + 2 * count + index) : (real)0;
            point.largest = largest_lane(point.q);
            total = sas_sum_point(point, record, tables, polar_rules, worker, &p, &setup);
        }
#if SAS_GROUP_SIZE > 1
        sas_reduce(&total.amplitude, &total.intensity, threads, scratch);
#endif
        if (index < count && item % threads == 0) {
            sas_store(total.intensity, out + SAS_PADDING + index);
            if (!SAS_PATTERN && stage[SAS_STAGE_SUMS_LENGTH] > SAS_PADDING + count) {
                sas_store(total.amplitude, out + SAS_PADDING + count + index);
            }
        }
    }
}
