-- What did each day cost, in US dollars? Days are in UTC, the latest first; responses without a time share a NULL one.
-- `cost` leaves out responses that have no price; the last two columns say which.
--
-- No parameters.

SELECT
  substr(created_at, 1, 10) AS day, count(*) AS responses, sum(input_tokens) AS input_tokens,
  sum(output_tokens) AS output_tokens, sum(cache_read_tokens) AS cache_read_tokens,
  sum(cache_write_tokens) AS cache_write_tokens, round(sum(cost), 4) AS cost,
  count(*) - count(cost) AS unpriced_responses,
  group_concat(DISTINCT iif(cost IS NULL, ifnull(model, '(unnamed)'), NULL)) AS unpriced_models
FROM response_costs
GROUP BY day
ORDER BY day DESC;
