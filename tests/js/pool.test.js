import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Pool } from '../../build/npm/pool.js';

function countingPool() {
  const pool = new Pool(() => (counts.alive -= 1));
  const counts = { made: 0, alive: 0 };
  const make = () => {
    counts.made += 1;
    counts.alive += 1;
    return counts.made;
  };
  const newUser = () => {
    const owner = { use: () => pool.use(ticket, make) };
    const ticket = pool.ticketFor(owner);
    return owner;
  };
  return { counts, newUser };
}

test('keeps few of the objects that are used once', () => {
  const { counts, newUser } = countingPool();
  for (let i = 0; i < 100; i++) newUser().use();
  assert.deepEqual(counts, { made: 100, alive: 2 });
});

test('grows to hold all the objects that are used in turn', () => {
  const { counts, newUser } = countingPool();
  const users = Array.from({ length: 30 }, newUser);
  for (let turn = 0; turn < 10; turn++) for (const user of users) user.use();
  assert.equal(counts.alive, 30);
  assert.ok(counts.made <= 60, `made ${counts.made}`);
});
