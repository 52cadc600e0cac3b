// The page only gathers input and shows results. All reading, fitting and drawing is done by ../worker.
import { startData } from './data.js';
import { startFormula } from './formula.js';
import { startStudy } from './study.js';

const showFormula = startFormula();
startData(showFormula);
startStudy();
