// The same cascade for things that umwelt has never heard of: tables of a database.
import { loadPolicy } from 'umwelt';

const text = `
  @entity table {
    description: "A table of the database.";
    attributes: schema;
  }
  @property access {
    applies-to: table;
    syntax: "none | read | write";
    initial-value: none;
    restrictive-direction: min;
  }
  @property max-rows {
    applies-to: table;
    syntax: "<integer>";
    restrictive-direction: min;
  }

  table[schema="shop"]    { access: write; max-rows: 10000; }
  principal#analyst table { access: read; }
  table#customers         { max-rows: 100; justification: "personal data"; }
`;
const policy = loadPolicy({ policy: { text, name: 'tables.umw' } });

const customers = { type: 'table', id: 'customers', facts: { schema: 'shop' } };
for (const principal of ['app', 'analyst']) {
  console.log(`${principal}: ${policy.under({ principal }).ask(customers, 'access').value}`);
}
const { amount, justification } = policy.ask(customers, 'max-rows');
console.log(`at most ${amount} rows: ${justification}`);
console.log(`elsewhere: ${policy.ask('table#salaries[schema=hr]', 'access').value}`);
