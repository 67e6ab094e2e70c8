// A target in one query: an allow-list for a Squid proxy, from the workspace's policy.
// It lists only the hosts that rules name and the cascade allows, so it is never wider than the policy.
import { loadPolicy } from 'umwelt';

const rows = loadPolicy().query(`
  select distinct 'acl allowed dstdomain ' || entities.id as line
  from effective_properties join entities using (entity)
  where entities.type = 'network' and property = 'allow' and value = 'true' and entities.id not like '%:%'
  order by 1`);

for (const { line } of rows) console.log(line);
