/** Who is asking. Every function that touches a workspace's data takes this first, and scopes its queries by it. */
export type Tenant = { workspaceId: string };
