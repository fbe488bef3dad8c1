import type { DeclaredOverride, Policy } from 'headgate';
import { fields, overrideDataSchema, policyDataSchema } from 'headgate/internal';
import * as v from 'valibot';

/** What a policy file holds. */
export interface PolicyFile {
  /** For `createLimiter` or `limiter.reload`. */
  policies: Policy[];
  /** For `limiter.reload`. Empty where the file has none. */
  overrides: DeclaredOverride[];
}

/** The shape of a file. `policies.schema.json` is generated from it. */
export const fileSchema: v.GenericSchema = fields({
  $schema: v.optional(v.string("the path of 'policies.schema.json'")),
  version: v.optional(v.literal(1, '1, the only version there is')),
  policies: v.array(policyDataSchema, 'a list of policies, or [] to limit nothing'),
  // YAML reads a list whose entries have all been commented out as null.
  overrides: v.nullish(v.array(overrideDataSchema, 'a list of overrides')),
});
