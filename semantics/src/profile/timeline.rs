//! Live cells over time, in a fixed amount of memory.

/// Even, so that intervals merge in pairs.
const MOST_INTERVALS: usize = 512;

/// The most cells alive in each interval of the clock. Intervals double in width as the run goes on.
#[derive(Clone, Debug)]
pub struct Timeline {
    /// The ticks in an interval: a power of two. The last interval may be cut short.
    pub interval: u64,
    /// Each interval's peak.
    pub peaks: Vec<u64>,
}

impl Default for Timeline {
    fn default() -> Self {
        Timeline { interval: 1, peaks: Vec::new() }
    }
}

impl Timeline {
    /// Notes `cells` allocations after the first `clock`, each adding one to `live`.
    pub(super) fn rise(&mut self, clock: u64, cells: u64, live: u64) {
        let end = clock + cells;
        while end > self.interval * MOST_INTERVALS as u64 {
            self.peaks = self.peaks.chunks(2).filter_map(|pair| pair.iter().copied().max()).collect();
            self.interval *= 2;
        }
        let mut now = clock;
        while now < end {
            let index = now >> self.interval.trailing_zeros();
            now = end.min((index + 1) * self.interval);
            let reached = live + (now - clock);
            match self.peaks.get_mut(index as usize) {
                Some(peak) => *peak = reached.max(*peak),
                None => self.peaks.push(reached),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_interval_has_the_peak_of_its_ticks() {
        let (mut timeline, mut ticks) = (Timeline::default(), Vec::new());
        for round in 0..3000 {
            let (cells, live) = (if round == 1700 { 40_000 } else { round % 7 }, round * 7919 % 1000);
            timeline.rise(ticks.len() as u64, cells, live);
            ticks.extend(live + 1..=live + cells);
            assert!(timeline.peaks.len() <= MOST_INTERVALS);
        }
        let peaks: Vec<u64> = ticks.chunks(timeline.interval as usize).map(|run| *run.iter().max().unwrap()).collect();
        assert_eq!((timeline.interval, timeline.peaks), (128, peaks));
    }
}
