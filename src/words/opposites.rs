//! Words that reverse what a name or a sentence says.

use super::stems;

/// Each entry is one contrast, in all its spellings.
const CONTRASTS: &[&str] = &[
    "add:remove",
    "after:before",
    "asc:desc ascending:descending",
    "close:open",
    "created:updated created:modified",
    "decode:encode",
    "decrement:increment",
    "disable:enable disabled:enabled",
    "end:start",
    "exclude:include excluded:included",
    "exclusive:inclusive",
    "first:last",
    "gross:net",
    "height:width",
    "input:output",
    "left:right",
    "lower:upper lowercase:uppercase",
    "max:min maximum:minimum largest:smallest highest:lowest",
    "newest:oldest",
    "next:previous",
    "read:write",
    "start:stop",
];

/// If name `new` has the opposite of a word that `old` had: each spelling of that word, with its opposite.
pub fn reversal(old: &str, new: &str) -> Option<Vec<(&'static str, &'static str)>> {
    if old == new {
        return None;
    }
    let (before, after) = (stems(old), stems(new));
    let only =
        |own: &[String], other: &[String], word: &str| own.iter().any(|w| w == word) && other.iter().all(|w| w != word);
    let both_ways = |contrast: &&'static str| {
        let pairs: Vec<_> = contrast.split(' ').filter_map(|pair| pair.split_once(':')).collect();
        [pairs.iter().map(|&(a, b)| (b, a)).collect(), pairs]
    };
    CONTRASTS.iter().flat_map(both_ways).find(|pairs: &Vec<_>| {
        pairs.iter().any(|(was, _)| only(&before, &after, was)) && pairs.iter().any(|(_, is)| only(&after, &before, is))
    })
}

pub fn is_negated(name: &str) -> bool {
    stems(name).iter().any(|word| ["no", "not", "non", "isn", "doesn", "skip", "ignore"].contains(&&**word))
}

/// Whether one name says the reverse of the other: `cache` and `noCache`, or `minSize` and `maxSize`.
pub fn are_opposed(a: &str, b: &str) -> bool {
    is_negated(a) != is_negated(b) || reversal(a, b).is_some()
}
