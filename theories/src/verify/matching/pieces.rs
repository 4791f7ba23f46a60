//! Two blocks side by side, cut where their statements line up.

use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The statements of each block, by position.
pub(super) type Piece = [Range<usize>; 2];

/// One piece for each pair of statements with equal keys, and one for each stretch between those.
pub(super) fn line_up<K: Eq + Hash>([one, other]: &[Vec<K>; 2]) -> Vec<Piece> {
    let mut ends = vec![[0, 0]];
    for (tag, old, new) in capture_diff_slices(Algorithm::Myers, one, other).iter().map(|op| op.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            ends.extend(old.zip(new).flat_map(|(old, new)| [[old, new], [old + 1, new + 1]]));
        }
    }
    ends.push([one.len(), other.len()]);
    ends.dedup();
    ends.windows(2).map(|ends| [0, 1].map(|side| ends[0][side]..ends[1][side])).collect()
}

/// The ranges of pieces to try as one, from narrow to wide. The piece that failed is the first that `differs`, and
/// begins at the last of `starts`, which are the cuts that are proved.
pub(super) fn widenings(starts: &[usize], differs: &[usize], count: usize) -> Vec<Range<usize>> {
    let mut ends = sparse(differs.iter().map(|piece| piece + 1));
    ends.push(count);
    ends.dedup();
    let mut ranges = Vec::new();
    for (back, start) in sparse(starts.iter().rev().copied()).into_iter().enumerate() {
        ranges.extend(ends.iter().enumerate().map(|(on, &end)| ((back + on, back), start..end)));
    }
    ranges.sort_by_key(|(distance, _)| *distance);
    ranges.into_iter().map(|(_, range)| range).collect()
}

/// Those at positions 0, 1, 2, 4, 8 and so on, and the last.
fn sparse(items: impl DoubleEndedIterator<Item = usize> + Clone) -> Vec<usize> {
    let positions = std::iter::successors(Some(0), |&position: &usize| Some((position * 2).max(1)));
    let mut kept: Vec<usize> = positions.map_while(|position| items.clone().nth(position)).collect();
    kept.extend(items.clone().next_back());
    kept.dedup();
    kept
}
