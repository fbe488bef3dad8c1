/** Stands in for a language model, whose cost is known only afterwards. It says the prompt's words backwards. */
export async function complete(prompt: string, maxTokens: number): Promise<{ text: string; tokens: number }> {
  const words = prompt.match(/\S+/g) ?? [];
  const answer = words.toReversed().slice(0, maxTokens);
  return { text: answer.join(' '), tokens: words.length + answer.length };
}
