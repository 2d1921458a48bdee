// The exact 95% interval of a share, after Clopper and Pearson. Approximations are too narrow near 100%.

const TAIL = 0.025;
const BISECTIONS = 40;

function chanceOfAtMost(hits, trials, share) {
  let logChance = trials * Math.log1p(-share);
  let total = Math.exp(logChance);
  for (let hit = 1; hit <= hits; hit++) {
    logChance += Math.log((trials - hit + 1) / hit) + Math.log(share / (1 - share));
    total += Math.exp(logChance);
  }
  return total;
}

function upperBound(hits, trials) {
  if (hits === trials) return 1;
  let [low, high] = [0, 1];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (chanceOfAtMost(hits, trials, middle) > TAIL) low = middle;
    else high = middle;
  }
  return high;
}

export const interval = (hits, trials) => [1 - upperBound(trials - hits, trials), upperBound(hits, trials)];
