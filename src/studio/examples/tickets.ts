// Generated messages to a shop. A few report fraud, some stray into another topic, and some are filed wrongly.
import { listOf } from "../../data/arrays.ts";
import { dice } from "./dice.ts";

const { chance, oneOf } = dice("tickets");

/** Each sentence takes one of the choices between each pair of brackets. */
const SENTENCES = {
  delivery: [
    "My [parcel|order|package] [has not arrived|is late again|went to the wrong address|came damaged].",
    "The [courier|driver] [left the box in the rain|never rang the bell|says that nobody was home].",
    "[Where is|Can you trace|When will you ship] the [lamp|jacket|kettle|chair] that I ordered?",
    "I need to change the [address|delivery date|pickup point] of my [order|parcel].",
    "Someone else signed for my [parcel|package], and I [cannot find it|do not know who].",
  ],
  billing: [
    "I was charged [twice|too much|a strange fee] for [my order|the subscription|shipping].",
    "Please send [an invoice|a receipt|a refund] for the [lamp|jacket|kettle|chair].",
    "My [card|voucher|bank transfer] was [declined|not accepted|rejected] at the checkout.",
    "How do I change the [card|payment method|billing address] on my account?",
    "I do not understand [a charge|a payment|the total] on my [statement|invoice].",
  ],
  fraud: [
    "Someone [else|unknown] [used my card|ordered from my account|changed my password].",
    "There is [a charge|an order|a payment] on my account that I [never made|do not recognise].",
    "A [caller|message|stranger] in your name asked for my [card number|password|security code].",
    "My [card|account|phone] was [stolen|hacked], so please [block it|stop all orders].",
  ],
};
const OPENINGS = [
  "[Hello|Good morning|Good evening|Dear team|Hi there], this is [Ada|Bruno|Chen|Dara|Emil|Farah|Goran|Hana|Ivo|Juno].",
  "I [wrote|called|asked] [on Monday|on Friday|last week|yesterday|in March] and [got no answer|heard nothing|was cut off].",
  "[Sorry|Apologies] for [the trouble|writing again|my English|the late message].",
  "My [sister|neighbour|colleague|father|friend] [recommended|suggested|praised] your [shop|site|app].",
];
const DETAILS = [
  "It was [a gift|a present|meant] for [a wedding|a birthday|our new flat|the office|my daughter|a holiday].",
  "I live [in|near|just outside] [Leeds|Porto|Ghent|Turku|Graz|Cork|Split|Lyon], [above a bakery|by the station|on a farm].",
  "I [noticed|saw|found] this [today|last night|at lunch|an hour ago] on my [laptop|tablet|phone].",
  "I [work nights|travel often|am moving soon|am away until June], so [write|text|ring] [early|after six|at the weekend].",
];
const ENDINGS = [
  "[Thank you|Many thanks|Kind regards|Best wishes|Cheers].",
  "Please [reply|help|look into it|sort it out] [quickly|today|this week|when you can].",
  "[What|Who] [should|can] I [ask|try] [now|next]?",
  "I have [shopped with you|been a customer] for [two|five|ten] [months|years].",
];

type Team = keyof typeof SENTENCES;

const usualTeam = (): Team => (chance(0.6) ? "delivery" : "billing");
const sentence = (forms: readonly string[]) =>
  oneOf(forms).replace(/\[(.*?)\]/g, (_, all: string) => oneOf(all.split("|")));

function ticket(): string {
  const team = chance(0.04) ? "fraud" : usualTeam();
  const [topic, aside] = [chance(0.05) ? usualTeam() : team, chance(0.03) ? "fraud" : usualTeam()] as const;
  const body = [SENTENCES[topic], DETAILS, ...(chance(0.25) ? [SENTENCES[aside]] : [])];
  return `"${[OPENINGS, ...(chance(0.5) ? body : body.toReversed()), ENDINGS].map(sentence).join(" ")}",${team}`;
}

export const file = new File([["text,team", ...listOf(2000, ticket), ""].join("\n")], "tickets.csv");
export const label = "team";
