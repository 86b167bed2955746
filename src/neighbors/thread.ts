import { serve } from "../threads/serve.ts";
import { denseSearch } from "./dense.ts";
import { sparseSearch } from "./sparse.ts";

serve([denseSearch, sparseSearch]);
