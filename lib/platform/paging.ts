import { z } from 'zod';
import { idSchema } from './input';

export const pageInput = {
  limit: z.coerce.number<number | string>().int().min(1).max(250).default(50),
  cursor: idSchema.regex(/^[a-z]+_[0-9a-z]+$/, { error: "the previous page's nextCursor" }).optional(),
};

export type Page<Item> = { data: Item[]; nextCursor: string | null };

export function pageSchema<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> {
  return z.object({ data: z.array(item), nextCursor: z.string().nullable() });
}

/** Takes up to one row more than the limit; the extra one only shows that there is a next page. */
export function toPage<Item extends { id: string }>(rows: Item[], limit: number): Page<Item> {
  const data = rows.slice(0, limit);
  return { data, nextCursor: rows.length > limit ? data.at(-1)!.id : null };
}

/** Prisma's arguments for one page of a table keyed by time-ordered ids. */
export function newestFirst<Where>(
  where: Where,
  { limit, cursor }: { limit: number; cursor?: string },
): { where: Where & { id: { lt?: string } }; orderBy: { id: 'desc' }; take: number } {
  return { where: { ...where, id: { lt: cursor } }, orderBy: { id: 'desc' }, take: limit + 1 };
}
