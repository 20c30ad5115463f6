-- What did each model cost, in US dollars? A model without a row in `prices` costs NULL.
--
-- No parameters.

SELECT
  model, count(*) AS responses, sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens,
  sum(cache_read_tokens) AS cache_read_tokens, sum(cache_write_tokens) AS cache_write_tokens,
  round(sum(cost), 4) AS cost, count(*) - count(cost) AS unpriced_responses
FROM response_costs
GROUP BY model
ORDER BY sum(cost) DESC, model;
