// Declares the commands. Each sets the library up only when it runs, which keeps --help quick.
import { createRequire } from "node:module";
import { Command, InvalidArgumentError, Option } from "commander";
import { QUERY_STRATEGIES } from "../active/names.ts";
import { printable } from "../data/align.ts";
import { SHARE_METHODS } from "../estimate/methods.ts";
import {
  AUGMENTER_FAMILIES,
  DEFAULT_REMEDIES,
  kebabCase,
  METRIC_TITLES,
  MODEL_NAMES,
  WRAPPER_NAMES,
} from "../workflow/names.ts";
import type { AugmentFlags } from "./augment.ts";
import type { CompareFlags } from "./compare.ts";
import type { EstimateFlags } from "./estimate.ts";
import type { InspectFlags } from "./inspect.ts";
import type { LabelFlags } from "./label/start.ts";
import { METHOD_FAMILIES, splitList } from "./names.ts";
import type { NewRowFlags } from "./new-rows.ts";
import type { PredictFlags } from "./predict.ts";
import { rejectRepeatedOptions } from "./repeated-options.ts";
import type { ResampleFlags } from "./resample.ts";
import type { StudioFlags } from "./studio.ts";
import { withoutCredentials } from "./terminal.ts";
import type { TrainFlags } from "./train.ts";
import type { WorkerFlags } from "./worker.ts";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };

const wholeNumber = (min: number) => (text: string) => {
  if (/^-?\d{1,15}$/.test(text) && Number(text) >= min) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number${min > -Infinity ? ` from ${min}` : ""}.`);
};

const commaList = (text: string, earlier: readonly string[] = []) => [...earlier, ...splitList(text)];

function setting(text: string, earlier: readonly string[][] = []): string[][] {
  const parts = /^([^=]+)=(.*)$/.exec(text);
  if (parts) return [...earlier, [parts[1].trim(), parts[2].trim()]];
  throw new InvalidArgumentError("It must be a name and a value, such as kind=borderline-2.");
}

function listMethods(
  command: Command,
  methods: Readonly<Record<string, readonly string[]>>,
  title = "Methods:",
): string {
  const help = command.createHelp();
  help.prepareContext({ helpWidth: process.stdout.columns });
  const families = Object.entries(methods);
  const width = Math.max(...families.map(([family]) => family.length));
  const lines = families.map(([family, names]) => help.formatItem(family, width, names.join(", "), help));
  return ["", title, ...lines].join("\n");
}

export const program = new Command("rarefit")
  .description("Rebalance data with a rare class, and find out which remedy helps.")
  .version(version)
  .configureOutput({ outputError: (message, write) => write(printable(withoutCredentials(message))) })
  .exitOverride();

function fileCommand(name: string, description: string, moreOnLabel = ""): Command {
  return program
    .command(name)
    .description(description)
    .argument(
      "<file>",
      "CSV, TSV, xlsx, JSON, JSON Lines, Parquet, Arrow, ARFF, KEEL or LIBSVM, or - for standard input",
    )
    .option("--label <column>", `the column of classes, by header or by position from 1${moreOnLabel}`);
}

function withAugmenterOptions(command: Command, vectorsAreFor: string): Command {
  return command
    .optionsGroup("Augmenters:")
    .option("--rate <share>", "the share of a text's words to edit (default: 0.1)", Number)
    .option("--vectors <file>", `GloVe, word2vec or fastText vectors, for ${vectorsAreFor}`)
    .option("--synonyms <file>", "for dictionary-synonyms: each line holds words that can replace one another")
    .option("--pretrained <model>", "a model's name on the hub, or its folder")
    .option("--from <language>", "the texts' language, such as en")
    .option("--to <language>", "the language to translate into")
    .option("--via <languages>", "the languages to translate there and back through", commaList)
    .option("--translate-url <url>", "send the texts to this LibreTranslate server (key: LIBRETRANSLATE_API_KEY)")
    .option("--set <name=value>", "any other option of the augmenters; can be repeated", setting);
}

function withSharedOptions(command: Command): Command {
  command
    .optionsGroup("Columns:")
    .option("--text <column>", "use only this column, as text")
    .option("--with <columns>", "more columns to use beside --text", commaList)
    .option("--drop <columns>", "columns that are no features", commaList)
    .option("--category <columns>", "columns whose numbers are only names, such as postcodes", commaList);
  return withReadingOptions(command);
}

function withReadingOptions(command: Command): Command {
  return command
    .option("--sheet <name>", "which sheet of a workbook, by name or by position from 1")
    .option("--encoding <name>", "the encoding of a text file, such as windows-1251 (default: detected)")
    .option("--header", "the first row names the columns")
    .option("--no-header", "the first row is data")
    .addOption(new Option("--decimal <mark>", "the decimal mark, where a column does not show it").choices([".", ","]))
    .addOption(new Option("--date-order <first>", "what comes first in 01/02/2024").choices(["day", "month"]))
    .optionsGroup("Options:")
    .option("--json", "print the result as JSON")
    .option("--seed <n>", "the same seed gives the same result", wholeNumber(-Infinity), 0)
    .option("--threads <n>", "the most threads to use", wholeNumber(1));
}

withSharedOptions(
  program
    .command("inspect")
    .description("describe a file's classes and columns, and what would mislead a model")
    .argument("<file>", "a file of data, or - for standard input")
    .option("--label <column>", "the column of classes, by header or by position from 1; leave it out for suggestions")
    .option("--keep <columns>", "columns to use even if they look like ids or give the label away", commaList)
    .option("--folds <n>", "how many folds each class should fill", wholeNumber(2), 5),
).action(async (file: string, flags: InspectFlags) => (await import("./inspect.ts")).runInspect(file, flags));

withSharedOptions(
  fileCommand("resample", "write a rebalanced copy of a file", "; for several labels, their columns (a,b,c)")
    .requiredOption("-o, --output <file>", "where to write, or - for standard output")
    .option("--method <name>", "one of the methods below", "smote")
    .option(
      "--strategy <target>",
      "auto, minority, majority, not-minority, not-majority, all, a ratio (0.5), a percentage (200%) or counts (spam=500,ham=900); to clean, a name or the classes that may lose rows (ham,other)",
    )
    .option("--k <n>", "how many neighbours to look at", wholeNumber(1))
    .option("--set <name=value>", "any other option of the method; can be repeated", setting)
    .option("--keep <columns>", "columns to use even if they only number the rows", commaList)
    .option("--origin", "add columns that say where each row came from")
    .addHelpText("after", ({ command }) => listMethods(command, METHOD_FAMILIES)),
).action(async (file: string, flags: ResampleFlags) => (await import("./resample.ts")).runResample(file, flags));

withSharedOptions(
  withAugmenterOptions(
    fileCommand("augment", "write a copy of a file with new texts for its rare classes")
      .requiredOption("-o, --output <file>", "where to write, or - for standard output")
      .requiredOption("--method <names>", "one of the methods below; a+b applies both, and a,b one of them")
      .option("--strategy <target>", "auto, minority, a ratio (0.5), a percentage (200%) or counts (spam=500,ham=900)")
      .option("--per-text <n>", "in place of a strategy: add this many variants of every text", wholeNumber(1))
      .addOption(
        new Option("--filter <judge>", "drop variants that seem to change class").choices(["classifier", "embedding"]),
      )
      .option("--review <file>", "also write each new text beside its source")
      .option("--origin", "add columns that say where each row came from")
      .addHelpText("after", ({ command }) => listMethods(command, AUGMENTER_FAMILIES)),
    "vector-synonyms",
  ),
).action(async (file: string, flags: AugmentFlags) => (await import("./augment.ts")).runAugment(file, flags));

const queueOption = (description: string) => new Option("--queue <url>", description).env("RAREFIT_QUEUE");

function withQueueOptions(command: Command): Command {
  return command
    .optionsGroup("Many machines:")
    .addOption(queueOption("hand the work to the workers of this Redis or Valkey server"))
    .option("--patience <seconds>", "how long to wait for a worker or a silent server (default: 10)", wholeNumber(1));
}

function withContestOptions(command: Command, usualRemedies: string): Command {
  const names = {
    models: MODEL_NAMES,
    remedies: ["none", "class-weight", ...WRAPPER_NAMES],
    metrics: Object.keys(METRIC_TITLES).map(kebabCase),
  };
  command
    .option("--model <names>", "the models below to try (default: those that suit the data)", commaList)
    .option(
      "--remedy <names>",
      `those below, or any method of resample or augment (default: ${usualRemedies})`,
      commaList,
    )
    .option("--metric <name>", "the goal (default: macro-f1)")
    .option("--positive <class>", "the class that precision and recall are about (default: the rare ones)")
    .option("--folds <n>", "how many folds", wholeNumber(2), 5)
    .option("--group <column>", "keep the rows of each customer, say, on one side of every split")
    .option("--time <column>", "test on rows later than those trained on")
    .option("--keep <columns>", "use these although they look like ids or seem to give the label away", commaList)
    .addHelpText("after", () => listMethods(command, names, "Names:"));
  return withSharedOptions(withQueueOptions(withAugmenterOptions(command, "vector-synonyms and bi-lstm")));
}

withContestOptions(
  fileCommand("compare", "cross-validate models and remedies for imbalance, and say which helps")
    .option("--report <file>", "also write the results with plots, as one HTML file")
    .option(
      "--repeats <n>",
      "how many times to divide the rows anew (default: 1 to 3, by the size of the data)",
      wholeNumber(1),
    ),
  DEFAULT_REMEDIES.join(", "),
).action(async (file: string, flags: CompareFlags) => (await import("./compare.ts")).runCompare(file, flags));

withContestOptions(
  fileCommand("train", "choose, fit, calibrate and save a model").requiredOption(
    "-o, --output <file>",
    "where to write the model",
  ),
  "none, class-weight",
).action(async (file: string, flags: TrainFlags) => (await import("./train.ts")).runTrain(file, flags));

function modelCommand(name: string, description: string): Command {
  const command = program
    .command(name)
    .description(description)
    .argument("<model>", "a model file, from train or saveModel")
    .argument("<file>", "rows in any format that train reads, or - for standard input");
  if (name === "predict") command.requiredOption("-o, --output <file>", "where to write, or - for standard output");
  return withReadingOptions(
    command
      .optionsGroup("Columns:")
      .option("--label <column>", "the column of true classes, by header or by position from 1")
      .option("--text <column>", "the column of texts, if its name is not that of training")
      .option("--drop <columns>", "columns to skip, where columns go by position", commaList),
  );
}

withQueueOptions(modelCommand("predict", "write a copy of a file with a model's predictions and probabilities")).action(
  async (model: string, file: string, flags: PredictFlags) =>
    (await import("./predict.ts")).runPredict(model, file, flags),
);

modelCommand("evaluate", "score a model on labelled rows, with intervals").action(
  async (model: string, file: string, flags: NewRowFlags) =>
    (await import("./evaluate.ts")).runEvaluate(model, file, flags),
);

const repeated = (text: string, earlier: readonly string[] = []) => [...earlier, text];

function shareOfOne(text: string): number {
  if (text.trim() !== "" && Number(text) >= 0 && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError("It must be a number from 0 to 1.");
}

withReadingOptions(
  program
    .command("label")
    .description("label texts with one key each, those first that are most worth it")
    .argument("<file>", "rows in any format that train reads")
    .requiredOption("--text <column>", "the column to show, by header or by position from 1")
    .requiredOption("-o, --output <file>", "the CSV file of answers; the same command resumes it")
    .option("--classes <names>", "the possible answers (default: those in --label, or yes,no)", commaList)
    .option("--positive <class>", "the class to look for (default: the rarest)")
    .addOption(new Option("--strategy <name>", "how to choose rows (default: auto)").choices(QUERY_STRATEGIES))
    .option("--audit-share <share>", "the share of rows asked at random, for estimate (default: 0.1)", shareOfOne)
    .optionsGroup("Where to start:")
    .option("--label <column>", "labels that some rows have already")
    .option("--keywords <words>", "words or phrases, with commas between; relig* matches any ending", commaList)
    .option("--dictionary <file>", "keywords, with a line for each topic")
    .option("--example <text>", "a text like those sought; can be repeated", repeated)
    .option("--description <text>", "what is sought, in a sentence")
    .option("--prior-scores <column>", "another model's scores; the highest are asked first")
    .optionsGroup("Reading:"),
).action(async (file: string, flags: LabelFlags, command: Command) => {
  // A resumed session keeps its seed.
  const seed = command.getOptionValueSource("seed") === "default" ? undefined : flags.seed;
  return (await import("./label/run.ts")).runLabel(file, { ...flags, seed });
});

modelCommand("estimate", "estimate each class's share among unlabelled rows, with intervals")
  .optionsGroup("Estimates:")
  .option("--labels <file>", "a labelled random sample of the rows, or the file that label wrote")
  .option("--by <column>", "also estimate within each value of this column")
  .addOption(
    new Option("--method <name>", "how to correct the count (default: pacc, or ppi with --labels)").choices(
      SHARE_METHODS,
    ),
  )
  .action(async (model: string, file: string, flags: EstimateFlags) =>
    (await import("./estimate.ts")).runEstimate(model, file, flags),
  );

program
  .command("worker")
  .description("do the work that compare, train and predict put on a queue")
  .addOption(queueOption("a Redis or Valkey server, such as redis://localhost:6379").makeOptionMandatory())
  .option("--json", "print each event as a line of JSON")
  .option("--seed <n>", "has no effect, as each job brings its own", wholeNumber(-Infinity))
  .option("--threads <n>", "how many jobs to do at once (default: one for each core)", wholeNumber(1))
  .action(async (flags: WorkerFlags) => (await import("./worker.ts")).runWorker(flags));

program
  .command("studio")
  .description("serve a page on this machine that rebalances, compares, trains and labels")
  .option("--port <n>", "the port on 127.0.0.1, or 0 for any free one", wholeNumber(0), 7273)
  .option("--json", "print the address as JSON")
  .option("--seed <n>", "the same seed gives the same result", wholeNumber(-Infinity), 0)
  .option("--threads <n>", "the most threads to use", wholeNumber(1))
  .action(async (flags: StudioFlags) => (await import("./studio.ts")).runStudio(flags));

for (const command of program.commands) {
  rejectRepeatedOptions(command);
  command.hook("preAction", async () => (await import("./check-files.ts")).checkCommandFiles(command));
}
