/* Streaks are summed as optical depth, in integers so that their order cannot matter. */
const float STREAK_UNITS = 65536.0;
