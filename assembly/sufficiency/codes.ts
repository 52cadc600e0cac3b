// The layouts of a summary's numbers, which the core and its wrapper share.

/** The numeric fields of a `Sample`. */
export enum SampleSlot {
  Total,
  Constant,
  Min,
  Max,
  Origin,
  Offset,
  Spread,
  Offset2,
  Spread2,
  Count,
}

/** Two weighted rows whose log-likelihood, plus a constant, is that of the data. */
export enum PairSlot {
  Total,
  Constant,
  Low,
  High,
  LowWeight,
  HighWeight,
  Count,
}
