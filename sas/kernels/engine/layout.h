// Where things lie in the arrays that the host and the kernels share. Both include this file.
//
// `layout` holds whole numbers that change only with the shape of the work: a header, then one entry for each stage.
// A stage evaluates one model of the expression; the S of P@S directly follows its P.
// `plan` is the one upload of an evaluation: a row for each parameter set, then each stage's tables. A row is the
// background followed by a record for each stage.
// `sums` receives, for each stage, set and portion, the means that do not depend on q, then F² and perhaps F by point.

enum SasHeader {
    SAS_SETS,
    SAS_POINTS,  // padded to a multiple of SAS_PADDING
    SAS_SET_LENGTH,
    SAS_STAGES,
    SAS_HEADER_LENGTH
};

enum SasStage {
    SAS_STAGE_RECORD,       // start within a row
    SAS_STAGE_TABLES,       // start within the plan
    SAS_STAGE_STAGED,       // how much of the tables is copied to local memory
    SAS_STAGE_SUMS,         // start within the sums
    SAS_STAGE_SUMS_LENGTH,  // for one portion of one set
    SAS_STAGE_THREADS,      // work-items that share a point
    SAS_STAGE_PORTIONS,     // work-groups that share a point
    SAS_STAGE_GROUPS,       // work-groups that share out the points
    SAS_STAGE_SHUFFLE,      // coprime to the groups; it mixes cheap points with dear ones
    SAS_STAGE_IS_STRUCTURE,
    SAS_STAGE_HAS_STRUCTURE,
    SAS_STAGE_ENDS_SUMMAND,
    SAS_STAGE_LENGTH
};

// After these come the model's values, an inner size for each factor, a SasSize for each size, and, for a pattern,
// a SasView.
enum SasRecord {
    SAS_RECORD_SCALE,
    SAS_RECORD_BETA,
    SAS_RECORD_RADIUS_MODE,
    SAS_RECORD_MAY_BE_INVALID,
    SAS_RECORD_EXTENT,
    SAS_RECORD_POLAR_EXTENT,
    SAS_RECORD_AZIMUTH_EXTENT,
    SAS_RECORD_AZIMUTH_PHASE,
    SAS_RECORD_MIRRORS,
    SAS_RECORD_MARGIN,
    SAS_RECORD_LENGTH
};

enum SasSize {
    SAS_SIZE_LADDER,  // its first rung in the tables, or 0 if the size has one value
    SAS_SIZE_WHOLE,   // the rung that holds the whole list
    SAS_SIZE_CENTRE,
    SAS_SIZE_WIDTH,
    SAS_SIZE_STRETCH,  // in Å for each width
    SAS_SIZE_GROWTH,   // of log F², for each width
    SAS_SIZE_IS_INNER,
    SAS_SIZE_LENGTH
};

// A rung serves if the frequency is within its first limit, or the frequency plus the growth within its second.
enum SasRung { SAS_RUNG_FREQUENCY, SAS_RUNG_WITH_GROWTH, SAS_RUNG_START, SAS_RUNG_COUNT, SAS_RUNG_LENGTH };

// A node's share is its weight over that of the nodes so far. The tables begin with the one node (0, 1, 1).
enum SasNode { SAS_NODE_POSITION, SAS_NODE_WEIGHT, SAS_NODE_SHARE, SAS_NODE_LENGTH };

// After it comes the magnetic moment of each sld, as three components.
enum SasView {
    SAS_VIEW_AXES = 0,    // the x and y components of the particle's three axes
    SAS_VIEW_JITTER = 6,  // start and count in the tables for each angle; a node is cosine, sine and weight
    SAS_VIEW_CHANNEL_COUNT = 12,
    SAS_VIEW_TRANSMISSION = 13,  // by which the channels' weights were divided, to come to 1
    SAS_VIEW_CHANNELS = 14,      // up to four SasChannels
    SAS_VIEW_LENGTH = 38
};

// A spin channel sees each sld as its nuclear part, if any, plus the moment's transverse part along an axis.
enum SasChannel {
    SAS_CHANNEL_WEIGHT,
    SAS_CHANNEL_SHARE,
    SAS_CHANNEL_NUCLEAR,
    SAS_CHANNEL_AXIS,
    SAS_CHANNEL_LENGTH = 6
};

enum SasMeans {
    SAS_MEAN_WEIGHT,
    SAS_MEAN_FORM_VOLUME,
    SAS_MEAN_SHELL_VOLUME,
    SAS_MEAN_RADIUS,
    SAS_MEAN_FAILURE,
    SAS_PADDING = 16  // the widest vector; also the room that these means take
};

// A set's status is 0, or stage * SAS_FAILURES_PER_STAGE plus one of these or the number of the model's own message.
enum SasFailure { SAS_NO_VALID_POINT = 1000, SAS_OVERFULL, SAS_FAILURES_PER_STAGE = 1024 };

// Resolution interpolates on panels of Gauss nodes. Its weights begin with those of the highest Legendre modes.
enum SasPanel { SAS_PANEL_ORDER = 12, SAS_PANEL_MODES = 4 };
