const MAX_ITEMS_DRAWN = 1000;
const LATEST_ORDERS = 8;
const POLL_MILLIS = { running: 100, idle: 1000 };
const ANSWER_MILLIS = 40_000;

const byId = (id) => document.getElementById(id);
const form = byId('plan');
let nextPoll;
let latestRequest = 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function verdictOf({ product, sale }) {
  if (!sale) {
    return ['', 'Start a sale, with the lock or without it.'];
  }
  const how = sale.plan.locked ? 'with the lock' : 'without the lock';
  if (sale.running) {
    return ['', `Selling ${how}…`];
  }
  const lost = product.stock + product.orders - product.offered;
  const result = `Sold ${product.orders} of ${product.offered} ${how}`;
  return lost === 0
    ? ['good', `${result}. The stock and the orders agree.`]
    : ['bad', `${result}. Updates of the stock that were lost: ${lost}.`];
}

function showItems({ offered, orders }) {
  const length = Math.min(Math.max(offered, orders), MAX_ITEMS_DRAWN);
  const stateOf = (index) => (index >= offered ? 'oversold' : index < orders ? 'sold' : '');
  byId('items').replaceChildren(...Array.from({ length }, (_, index) => element('i', { className: `item ${stateOf(index)}` })));
}

function showWaits(sold, slots) {
  const waits = sold.map((item) => item.waitedMillis);
  const sorted = waits.toSorted((a, b) => a - b);
  const top = Math.max(1, ...waits);
  byId('waits').setAttribute('viewBox', `0 0 ${Math.max(slots, waits.length)} ${top}`);
  byId('wait-bars').setAttribute('d', waits.map((wait, index) => `M${index} ${top}v${-wait}h.75v${wait}z`).join(''));
  byId('wait-summary').textContent = waits.length ? `median ${sorted[sorted.length >> 1]} ms, longest ${sorted.at(-1)} ms` : '';
}

function showLatestOrders(sold) {
  const rows = sold.slice(-LATEST_ORDERS).reverse().map(({ order, token, waitedMillis }) =>
    element('tr', {}, ...[`#${order}`, token ?? 'none', `${waitedMillis} ms`].map((text) => element('td', {}, text))));
  byId('latest-orders').replaceChildren(...rows);
}

function show(view) {
  const { product, sale } = view;
  const sold = (sale?.sold ?? []).toSorted((a, b) => a.order - b.order);
  const [className, textContent] = verdictOf(view);
  if (byId('verdict').textContent !== textContent) {
    Object.assign(byId('verdict'), { className, textContent });
  }
  byId('product').textContent = `${product.name} (${product.sku})`;
  byId('stock').textContent = product.stock;
  byId('orders').textContent = product.orders;
  byId('oversold').textContent = product.oversold;
  byId('oversold-card').classList.toggle('bad', product.oversold > 0);
  byId('turned-away').textContent = sale?.turnedAway ?? 0;
  byId('failed').textContent = sale?.failed ?? 0;
  showItems(product);
  showWaits(sold, sale?.plan.stock ?? 1);
  showLatestOrders(sold);
}

function showProblem(text, kind) {
  Object.assign(byId('problem'), { textContent: text, hidden: !text, className: kind });
}

function setBusy(busy) {
  form.querySelectorAll('button').forEach((button) => { button.disabled = busy; });
}

async function ask(options) {
  try {
    const response = await fetch('api/flash-sale', { ...options, signal: AbortSignal.timeout(ANSWER_MILLIS) });
    const body = await response.json();
    return response.ok ? { view: body } : { problem: body.detail ?? `The shop answered ${response.status}.` };
  } catch {
    return { problem: 'The shop does not answer.' };
  }
}

// Polls, or starts a sale if given the options of a POST. An answer that a later request has overtaken is dropped.
async function refresh(options) {
  clearTimeout(nextPoll);
  const request = ++latestRequest;
  const { view, problem } = await ask(options);
  if (request !== latestRequest) {
    return;
  }
  // A refusal stays until the next start; a failed poll, only until one succeeds.
  if (problem || options || byId('problem').className === 'poll') {
    showProblem(problem ?? '', options ? 'start' : 'poll');
  }
  if (view) {
    show(view);
  }
  const running = view?.sale?.running ?? false;
  setBusy(running);
  nextPoll = setTimeout(refresh, running ? POLL_MILLIS.running : POLL_MILLIS.idle);
}

form.addEventListener('submit', (event) => {
  event.preventDefault();
  const numbers = [...form.querySelectorAll('input')].map((input) => [input.name, input.valueAsNumber]);
  const plan = { ...Object.fromEntries(numbers), locked: event.submitter.value === 'locked' };
  setBusy(true);
  refresh({ method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(plan) });
});

refresh();
